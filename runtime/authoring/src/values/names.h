#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reporter.h"
#include "warren/schema.h"
#include "yaml/yaml_node.h"

namespace warren::authoring {

/// A field that a designer can write on a message: its own, or that of a base event `depth` up.
struct WritableField {
  const FieldInfo* info;
  std::size_t depth;
};

/// A derived event's inherited fields come first.
std::vector<WritableField> WritableFields(const TypeInfo& type);

/// Whether the message can be written as a list: it has fields, and each is one scalar.
bool IsPositional(const TypeInfo& type);

bool IsTemplateRef(const TypeInfo& type);

/// The key of a reference by lasting name.
inline constexpr std::string_view kNamedKey = "named";

/// Whether the field holds at most one value.
bool IsSingular(const FieldInfo& field);

/// The type's short name, or its full name when the short one would not find it.
std::string_view ShownName(const Schema& schema, const TypeInfo& type);

/// The keys that a template can use for `type`, shortest first.
std::vector<std::string_view> Spellings(const Schema& schema, const TypeInfo& type);

/// Finds what a name in a template means. Each lookup reports its own failure.
class Names {
 public:
  Names(const Schema& schema, Reporter& reporter);

  /// A component or an event. `keywords` are further candidates for a suggestion.
  const TypeInfo* Type(const YamlNode& name, TypeKind kind,
                       std::span<const std::string_view> keywords = {});
  /// A message of any kind, for the defaults file. An unknown one is only a warning.
  const TypeInfo* Message(const YamlNode& name);
  std::optional<WritableField> Field(const TypeInfo& type, const YamlNode& name,
                                     std::span<const std::string_view> keywords = {});
  const EnumValueInfo* EnumValue(const EnumInfo& type, std::string_view name, const Place& place);
  /// The value of a constant such as `Usg::CombineMode::MAX`.
  std::optional<std::int64_t> Constant(std::string_view name, const Place& place);

  void WarnOfCase(std::string_view written, std::string_view meant, const Place& place);

 private:
  struct Enumerator {
    const EnumInfo* type;
    const EnumValueInfo* value;
  };

  std::vector<const TypeInfo*> Exact(std::string_view name, std::optional<TypeKind> kind) const;
  /// Those that `name` means exactly, or else apart from letter case.
  std::vector<const TypeInfo*> Lookup(const YamlNode& name, std::optional<TypeKind> kind);
  const TypeInfo* Only(const std::vector<const TypeInfo*>& types, const YamlNode& name);
  std::string SuggestType(std::string_view name, std::optional<TypeKind> kind,
                          std::span<const std::string_view> keywords);
  std::string SuggestConstant(std::span<const std::string_view> scope, std::string_view name);
  /// Reports a key that is really a typing slip, such as `x:1`. It is never merely unknown.
  bool ReportSlip(const YamlNode& key);

  const Schema& schema_;
  Reporter& reporter_;
  /// By lower-case name.
  std::unordered_multimap<std::string, std::string_view> type_names_;
  std::unordered_multimap<std::string, Enumerator> enumerators_;
};

}  // namespace warren::authoring
