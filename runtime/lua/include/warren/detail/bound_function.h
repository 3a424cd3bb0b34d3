#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "warren/field_access.h"
#include "warren/result.h"
#include "warren/value.h"

namespace warren {
class World;
struct ScriptCall;
}  // namespace warren

// The module checks and copies a call's arguments before the function runs, and its result after.
// So no Lua error, which is an exception, passes through the game's code.
namespace warren::detail {

struct ScriptType {
  enum Kind : std::uint8_t {
    kNothing,
    kBool,
    kInteger,
    kFloat,
    kDouble,
    kText,
    kEntity,
    kMessage,
    kOptional,
    kList
  };

  Kind kind = kNothing;
  std::int64_t min = 0;
  std::int64_t max = 0;
  const TypeInfo* message = nullptr;
  const ScriptType* element = nullptr;
};

/// Its `ScriptType` says which member it uses. An optional value has one element or none.
struct ScriptValue {
  Scalar scalar = {};
  std::optional<Value> message = {};
  std::vector<ScriptValue> elements = {};
};

struct BoundFunction {
  std::vector<const ScriptType*> parameters;
  const ScriptType* result = nullptr;
  std::function<Result<ScriptValue>(ScriptCall&, std::span<ScriptValue>)> call;
};

Status Bind(World& world, std::string_view name, BoundFunction function);

template <class T>
struct ScriptForm {
  static_assert(kIsMessage<T>,
                "warren: a bound function takes and returns bool, numbers, std::string, Entity, "
                "generated messages, and std::optional or std::vector of those");
  static constexpr ScriptType kType = {.kind = ScriptType::kMessage, .message = &TypeOf<T>()};
  static T Take(ScriptValue& value) { return std::move(*static_cast<T*>(value.message->Data())); }
  static ScriptValue Give(const T& value) { return {.message = Value(ConstView(value))}; }
};

template <class T, class Stored, ScriptType::Kind kKind>
struct ScalarForm {
  static constexpr ScriptType kType = {kKind};
  static T Take(ScriptValue& value) { return static_cast<T>(std::get<Stored>(value.scalar)); }
  static ScriptValue Give(const T& value) { return {static_cast<Stored>(value)}; }
};

template <>
struct ScriptForm<bool> : ScalarForm<bool, bool, ScriptType::kBool> {};
template <>
struct ScriptForm<float> : ScalarForm<float, double, ScriptType::kFloat> {};
template <>
struct ScriptForm<double> : ScalarForm<double, double, ScriptType::kDouble> {};
template <>
struct ScriptForm<std::string> : ScalarForm<std::string, std::string, ScriptType::kText> {};
template <>
struct ScriptForm<std::string_view> : ScalarForm<std::string_view, std::string, ScriptType::kText> {
};
template <>
struct ScriptForm<Entity> : ScalarForm<Entity, Entity, ScriptType::kEntity> {};

template <class T>
requires std::is_integral_v<T>
struct ScriptForm<T> : ScalarForm<T, std::int64_t, ScriptType::kInteger> {
  static constexpr ScriptType kType = {ScriptType::kInteger, (std::numeric_limits<T>::min)(),
                                       static_cast<std::int64_t>(std::min<std::uint64_t>(
                                           (std::numeric_limits<T>::max)(), INT64_MAX))};
};

template <class T>
struct ScriptForm<std::optional<T>> {
  static constexpr ScriptType kType = {.kind = ScriptType::kOptional,
                                       .element = &ScriptForm<T>::kType};
  static std::optional<T> Take(ScriptValue& value) {
    if (value.elements.empty()) return std::nullopt;
    return ScriptForm<T>::Take(value.elements.front());
  }
  static ScriptValue Give(const std::optional<T>& value) {
    ScriptValue given;
    if (value) given.elements.push_back(ScriptForm<T>::Give(*value));
    return given;
  }
};

template <class T>
struct ScriptForm<std::vector<T>> {
  static constexpr ScriptType kType = {.kind = ScriptType::kList, .element = &ScriptForm<T>::kType};
  static std::vector<T> Take(ScriptValue& value) {
    std::vector<T> list;
    list.reserve(value.elements.size());
    for (ScriptValue& element : value.elements) list.push_back(ScriptForm<T>::Take(element));
    return list;
  }
  static ScriptValue Give(const std::vector<T>& list) {
    ScriptValue given;
    given.elements.reserve(list.size());
    for (const T& element : list) given.elements.push_back(ScriptForm<T>::Give(element));
    return given;
  }
};

template <class T>
struct ResultForm : ScriptForm<T> {};

template <>
struct ResultForm<Status> {
  static constexpr ScriptType kType = {};
  static Result<ScriptValue> Give(Status status) { return {ScriptValue(), std::move(status)}; }
};

template <>
struct ResultForm<void> : ResultForm<Status> {};

template <class T>
struct ResultForm<Result<T>> : ScriptForm<T> {
  static Result<ScriptValue> Give(const Result<T>& result) {
    return {result ? ScriptForm<T>::Give(*result) : ScriptValue(), Status(result)};
  }
};

template <class R, class... Parameters, std::size_t... kIndex>
BoundFunction WrapInOrder(std::function<R(ScriptCall&, Parameters...)> function,
                          std::index_sequence<kIndex...> /*indices*/) {
  static_assert((std::is_convertible_v<std::remove_cvref_t<Parameters>, Parameters> && ...),
                "warren: a bound function is given copies; take each by value or const reference");
  using Form = ResultForm<std::remove_cvref_t<R>>;
  auto call = [function = std::move(function)](
                  ScriptCall& context,
                  [[maybe_unused]] std::span<ScriptValue> arguments) -> Result<ScriptValue> {
    if constexpr (std::is_void_v<R>) {
      function(context, ScriptForm<std::remove_cvref_t<Parameters>>::Take(arguments[kIndex])...);
      return ScriptValue();
    } else {
      return Form::Give(function(
          context, ScriptForm<std::remove_cvref_t<Parameters>>::Take(arguments[kIndex])...));
    }
  };
  return {{&ScriptForm<std::remove_cvref_t<Parameters>>::kType...}, &Form::kType, std::move(call)};
}

template <class R, class... Parameters>
BoundFunction Wrap(std::function<R(ScriptCall&, Parameters...)> function) {
  return WrapInOrder(std::move(function), std::index_sequence_for<Parameters...>());
}

template <class R, class... Parameters>
BoundFunction Wrap(std::function<R(const ScriptCall&, Parameters...)> function) {
  return Wrap(std::function<R(ScriptCall&, Parameters...)>(std::move(function)));
}

template <class R, class... Parameters>
BoundFunction Wrap(std::function<R(Parameters...)> function) {
  return Wrap(std::function<R(ScriptCall&, Parameters...)>(
      [function = std::move(function)](ScriptCall& /*call*/, Parameters&&... arguments) -> R {
        return function(std::forward<Parameters>(arguments)...);
      }));
}

}  // namespace warren::detail
