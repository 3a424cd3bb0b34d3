#pragma once

#include <optional>
#include <string>

#include "values/names.h"
#include "values/number.h"
#include "warren/field_access.h"

namespace warren::authoring {

/// Parses one value by its field's type, and checks it against the field's limits.
class ScalarReader {
 public:
  /// `label` is what diagnostics call the field.
  ScalarReader(const FieldInfo& field, std::string_view label, const YamlNode& node, Names& names,
               Reporter& reporter)
      : field_(field), label_(label), node_(node), names_(names), reporter_(reporter) {}

  /// For any kind but a message or an entity. Gives nothing after reporting a fault.
  std::optional<Scalar> Read();

 private:
  std::nullopt_t Fail(std::string_view code, std::string_view what);
  std::nullopt_t Expected(std::string_view what);
  std::optional<Number> ReadNumber();
  std::optional<Scalar> ReadBool();
  std::optional<Scalar> ReadInteger();
  std::optional<Scalar> ReadReal();
  std::optional<Scalar> ReadEnum();
  std::optional<std::int64_t> ReadEnumerators(const YamlNode& node);
  std::optional<std::int64_t> CheckEnumNumber(const Number& number);
  std::optional<Scalar> ReadText();
  std::optional<Scalar> CheckSize(std::string text);
  bool CheckBounds(double value, double min, double max);

  const FieldInfo& field_;
  std::string_view label_;
  const YamlNode& node_;
  Names& names_;
  Reporter& reporter_;
};

/// The least and greatest values of an integer field's type.
std::pair<Number, Number> IntegerRange(const FieldInfo& field);

/// "a list", "a map", "no value" or the quoted text, for a message about the wrong kind of value.
std::string Describe(const YamlNode& node);

/// Whether a value is missing because it starts with '#', as a colour does, and so is a comment.
bool IsLostToComment(const YamlNode& node);

/// For a field that may be empty: warns when its value is missing because it starts with '#'.
void WarnIfLostToComment(std::string_view label, const YamlNode& node, Reporter& reporter);

}  // namespace warren::authoring
