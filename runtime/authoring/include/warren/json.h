#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "warren/entity.h"
#include "warren/function_ref.h"
#include "warren/value.h"

namespace warren {

/// A JSON value, which can also be printed as YAML. An object keeps its keys in the order in which
/// they were set, and a number keeps its digits, so that none is rounded.
class Json {
 public:
  enum class Kind : std::uint8_t { kNull, kBool, kNumber, kString, kBytes, kArray, kObject };

  Json() = default;
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view{text}) {}
  Json(const char* text) : Json(std::string_view{text}) {}
  Json(bool value);
  /// NaN and the infinities, which JSON lacks, become "NaN", "Infinity" and "-Infinity".
  Json(double value);
  Json(float value);
  template <std::integral Integer>
  Json(Integer value) : Json(Kind::kNumber, std::to_string(value)) {}
  // These are out of line, since a value is made and moved in hundreds of places.
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  /// `digits` is spelled as JSON requires.
  static Json Number(std::string digits) { return {Kind::kNumber, std::move(digits)}; }
  /// Printed as base64, which in YAML follows `!!binary`.
  static Json Bytes(std::string_view bytes);
  static Json Array() { return {Kind::kArray, {}}; }
  static Json Object() { return {Kind::kObject, {}}; }

  bool Is(Kind kind) const { return kind_ == kind; }
  /// A string's text, a number's digits, "true" or "false".
  const std::string& Text() const { return text_; }
  /// An array's items, or an object's members.
  std::span<const Json> Items() const { return items_; }
  bool IsEmpty() const { return items_.empty(); }
  /// The name of a member.
  const std::string& Key() const { return key_; }
  /// Null when the object lacks it.
  const Json* Find(std::string_view key) const;

  Json& Add(Json item) &;
  Json&& Add(Json item) &&;
  Json& Set(std::string_view key, Json value) &;
  Json&& Set(std::string_view key, Json value) &&;
  /// Shown in YAML only, at the end of the value's first line.
  void Comment(std::string text) { comment_ = std::move(text); }

  /// JSON on one line, in which each byte that is not part of UTF-8 has become U+FFFD.
  std::string ToString() const;
  /// The same as YAML, on one line.
  std::string ToYaml() const;
  /// Appends the value. `indent` is that of the line that it starts on.
  void WriteJson(std::size_t indent, std::string& out) const;
  /// Appends an object's members or an array's items, one a line, each with that indent.
  void WriteYamlLines(std::size_t indent, std::string& out) const;

 private:
  Json(Kind kind, std::string text);

  bool IsScalar() const { return kind_ != Kind::kArray && kind_ != Kind::kObject; }
  bool FitsOneLine() const;
  void WriteLine(bool yaml, std::string& out) const;

  Kind kind_ = Kind::kNull;
  std::string text_;
  std::string key_;
  std::string comment_;
  std::vector<Json> items_;
};

/// The message as an object of its present fields, in a form that JavaScript reads without loss. An
/// enum is its number, and a 64-bit integer a string of its digits. A map is an array of entries.
/// Bytes, and a string that is not UTF-8, are `{"hex": "…"}`. `spell` names each reference that is
/// not null.
Json ToJson(ConstView message, FunctionRef<std::string(Entity)> spell);

}  // namespace warren
