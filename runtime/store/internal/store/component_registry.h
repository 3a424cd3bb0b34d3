#pragma once

#include <memory>
#include <span>
#include <vector>

#include "store/component_store.h"
#include "warren/schema.h"

namespace warren::detail {

inline constexpr ComponentId kEntityIdComponent = 0;
inline constexpr ComponentId kRootTagComponent = 1;
inline constexpr ComponentId kFirstSchemaComponent = 2;

/// The two components that are in no schema.
struct ProvidedTypes {
  /// Every entity has it, and it holds the entity's handle.
  const TypeInfo& handle;
  /// Only the root has it.
  const TypeInfo& root_tag;
};

/// A world's components. After the two that are provided, ids follow the order of full names.
class ComponentRegistry {
 public:
  ComponentRegistry(const Schema& schema, ProvidedTypes provided, const Entities& entities,
                    WorldIndex& index);

  /// Null when the world has no such component.
  const ComponentStore* Find(TypeId id) const { return index_.Slot(id).store; }
  const ComponentStore& operator[](ComponentId id) const { return *stores_[id]; }
  ComponentStore& operator[](ComponentId id) { return *stores_[id]; }
  std::size_t Count() const { return stores_.size(); }
  std::span<const ComponentStore* const> Sparse() const { return sparse_; }

  /// Records where a table's column is, when it is new or has moved; or, with null, that it has
  /// gone.
  void Publish(std::uint32_t table, ComponentId component, Column* column);

 private:
  WorldIndex& index_;
  std::vector<std::unique_ptr<ComponentStore>> stores_;
  std::vector<const ComponentStore*> sparse_;
  std::vector<TypeSlot> slots_;
};

}  // namespace warren::detail
