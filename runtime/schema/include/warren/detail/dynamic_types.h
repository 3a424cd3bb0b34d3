#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "warren/reflection.h"
#include "warren/result.h"
#include "warren/value_patch.h"

namespace warren::detail {

/// Owns reflection tables that are made at run time from a layout-free description. It gives each
/// type a layout of its own, so values, patches and the codec work as they do on generated types.
class DynamicTypes {
 public:
  DynamicTypes();
  DynamicTypes(DynamicTypes&& other) noexcept;
  DynamicTypes& operator=(DynamicTypes&& other) noexcept;
  ~DynamicTypes();

  /// Copies that last as long as this object, for the views inside the tables.
  std::string_view Keep(std::string_view text);
  std::span<const std::string_view> Keep(std::vector<std::string_view> kept_names);
  std::span<const TypeInfo* const> Keep(std::vector<const TypeInfo*> types);

  const EnumInfo& AddEnum(const EnumInfo& description, std::vector<EnumValueInfo> values);

  /// A type that `recursive` fields may name before it is added. No value of it can be made yet.
  TypeInfo* Declare();

  /// Adds a type, or completes the `declared` one. The types of its fields were added before,
  /// unless a field is `recursive`. `defaults` has one patch per field, which
  /// turns the field's zero into its default; it leaves the field itself absent. The caller may
  /// fill in `needs` afterwards, since those can form a cycle. Fails on a default that does not
  /// fit.
  Result<TypeInfo*> AddType(const TypeInfo& description, std::vector<FieldInfo> fields,
                            std::span<const ValuePatch> defaults, const DecodeOptions& options = {},
                            TypeInfo* declared = nullptr);

  const FileInfo& AddFile(std::string_view name, std::vector<const TypeInfo*> types,
                          std::vector<const EnumInfo*> enums);

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace warren::detail
