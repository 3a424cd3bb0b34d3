#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warren::authoring {

/// A value to print as JSON or YAML. An object keeps its keys in the order they were set.
class Json {
 public:
  /// A number, `true`, `false` or `null`, already spelled.
  static Json Literal(std::string text) { return {Kind::kLiteral, std::move(text)}; }
  static Json Bool(bool value) { return Literal(value ? "true" : "false"); }
  static Json Text(std::string_view text) { return {Kind::kText, std::string(text)}; }
  /// Text that is printed in YAML as base64 after `!!binary`, and in JSON as base64.
  static Json Bytes(std::string_view bytes);
  static Json Array() { return {Kind::kArray, {}}; }
  static Json Object() { return {Kind::kObject, {}}; }

  Json& Add(Json item) &;
  Json&& Add(Json item) && { return std::move(Add(std::move(item))); }
  Json& Set(std::string_view key, Json value) &;
  Json&& Set(std::string_view key, Json value) && { return std::move(Set(key, std::move(value))); }
  /// Shown in YAML only, at the end of the value's first line.
  void Comment(std::string text) { comment_ = std::move(text); }

  bool IsEmpty() const { return items_.empty(); }

  /// Appends the value. `indent` is that of the line that it starts on.
  void WriteJson(std::size_t indent, std::string& out) const;
  /// Appends an object's members or an array's items, one a line, each with that indent.
  void WriteYamlLines(std::size_t indent, std::string& out) const;

 private:
  enum class Kind : std::uint8_t { kLiteral, kText, kBytes, kArray, kObject };

  Json(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}

  bool IsScalar() const { return kind_ != Kind::kArray && kind_ != Kind::kObject; }
  bool FitsOneLine() const;
  void WriteLine(bool yaml, std::string& out) const;

  Kind kind_;
  std::string text_;
  std::string key_;
  std::string comment_;
  std::vector<Json> items_;
};

}  // namespace warren::authoring
