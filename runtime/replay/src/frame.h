#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warren::replay {

/// One update, with what was put in before it.
template <class Text>
struct FrameOf {
  /// A list of calls.
  Text calls = {};
  /// Messages of the kind `Command`, as the field `kCommandsField`: what the host's commands did.
  Text commands = {};
  float dt = 0;
  /// The only system that ran, or empty.
  Text system = {};
  std::optional<std::uint64_t> hash = {};
};

using Frame = FrameOf<std::string>;
using FrameView = FrameOf<std::string_view>;

inline constexpr std::uint32_t kCommandsField = 2;
inline constexpr std::uint32_t kMarkField = 2;

}  // namespace warren::replay
