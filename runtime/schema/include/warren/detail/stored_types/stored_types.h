#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "warren/detail/codec/records.h"
#include "warren/detail/dynamic_types.h"

namespace warren::detail::save {

/// Reads what a `TypeTable` wrote. The types have no capacities, and a fixed array is a list.
class StoredTypes {
 public:
  /// Takes a field of a `Save`, and passes over one that is not about types. Fails when it is
  /// malformed.
  bool Take(const Record& record);
  /// Whether every type that a field names has been described. Until then none may be used.
  bool IsComplete() const { return awaited_.empty(); }

  std::size_t Count() const { return types_.size(); }
  const TypeInfo& operator[](std::size_t index) const { return *types_[index]; }
  /// Outlives this object.
  std::shared_ptr<const TypeInfo> Share(std::size_t index) const { return {owner_, types_[index]}; }

 private:
  /// A type that a field has named before its description.
  struct Awaited {
    TypeInfo* type = nullptr;
    bool is_entry = false;
  };

  bool TakeType(const Record& message);
  bool TakeField(const Record& message, FieldInfo& field, ValuePatch& initial);
  bool TakeEnum(const Record& message);
  bool TakeName(const Record& record, std::string_view& name);
  bool Add(const TypeInfo& description, std::vector<FieldInfo> fields,
           std::span<const ValuePatch> defaults);

  std::shared_ptr<DynamicTypes> owner_ = std::make_shared<DynamicTypes>();
  std::vector<const TypeInfo*> types_;
  std::vector<const EnumInfo*> enums_;
  std::map<std::size_t, Awaited> awaited_;
  /// How deeply each type's messages nest, and the deepest among the current type's fields.
  std::vector<std::uint32_t> depths_;
  std::uint32_t depth_ = 0;
  /// What the types' defaults take. Nesting can double it with each few bytes of description.
  std::size_t bytes_ = 0;
};

}  // namespace warren::detail::save
