#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "warren/commands.h"
#include "warren/detail/bound_function.h"

// Functions of the game that scripts call.
namespace warren {

/// A bound function may take a `ScriptCall&` before the script's arguments. It lasts for the call.
struct ScriptCall {
  /// As in a serial system, structural calls fail; use `commands` and `events`.
  World& world;
  /// The entity whose script is calling.
  Entity self;
  Commands& commands;
  EventManager& events;
  /// What the call counts as against `max_instructions`. A slow function should raise it.
  std::uint64_t instructions = 100;
};

/// Lets the world's scripts call `Native.name(...)`, in place of any earlier function of that name.
///
/// Parameters and the result are each a `bool`, a number, a `std::string`, an `Entity`, a generated
/// message, or a `std::optional` or `std::vector` of those. A parameter may be a
/// `std::string_view`. The function may also return nothing, a `Status` or a `Result`. A wrong
/// argument, a failure and an exception are each an error in the script, at the line of the call.
///
/// Fails when the world lacks the Lua module or one of the messages, or `name` is not an
/// identifier.
template <class Function>
Status BindFunction(World& world, std::string_view name, Function function) {
  constexpr bool kHasSignature = requires { std::function(std::move(function)); };
  static_assert(kHasSignature,
                "warren: a bound function can be copied, and has no auto parameters or overloads");
  if constexpr (kHasSignature) {
    return detail::Bind(world, name, detail::Wrap(std::function(std::move(function))));
  } else {
    return {};
  }
}

}  // namespace warren
