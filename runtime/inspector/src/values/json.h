#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warren/result.h"

namespace warren::inspector {

/// A JSON value. A number keeps its digits, so that none is rounded on the way to its field.
class Json {
 public:
  enum class Kind : std::uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };

  Json() = default;
  Json(Kind kind, std::string text = {});
  Json(std::string_view text);
  Json(const std::string& text) : Json(Kind::kString, text) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(bool value);
  /// NaN and the infinities, which JSON lacks, become "NaN", "Infinity" and "-Infinity".
  Json(double value);
  Json(float value);
  template <std::integral Integer>
  Json(Integer value) : Json(Kind::kNumber, std::to_string(value)) {}
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  static Json Array() { return {Kind::kArray}; }
  static Json Object() { return {Kind::kObject}; }
  /// Strict JSON in UTF-8.
  static Result<Json> Parse(std::string_view text);

  bool Is(Kind kind) const { return kind_ == kind; }
  /// A string's text, a number's digits, "true" or "false".
  const std::string& Text() const { return text_; }
  /// An array's items, or an object's members.
  std::span<const Json> Items() const { return items_; }
  /// The name of a member.
  const std::string& Key() const { return key_; }
  /// Null when the object lacks it.
  const Json* Find(std::string_view key) const;

  Json& Add(Json item) &;
  Json& Set(std::string_view key, Json value) &;
  Json&& Set(std::string_view key, Json value) &&;

  /// Each byte that is not part of UTF-8 is written as U+FFFD.
  std::string ToString() const;

 private:
  void Write(std::string& out) const;

  Kind kind_ = Kind::kNull;
  std::string text_;
  std::string key_;
  std::vector<Json> items_;
};

}  // namespace warren::inspector
