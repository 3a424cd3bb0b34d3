#pragma once

#include <memory>
#include <span>
#include <vector>

#include "storage/component_store.h"
#include "warren/schema.h"

namespace warren::detail {

inline constexpr ComponentId kEntityIdComponent = 0;
inline constexpr ComponentId kEventManagerComponent = 1;
inline constexpr ComponentId kFirstSchemaComponent = 2;

/// A world's components. After the two that the world provides, ids follow the order of full names.
class ComponentRegistry {
 public:
  ComponentRegistry(const Schema& schema, const Entities& entities, WorldIndex& index);

  /// Null when the world has no such component.
  ComponentStore* Find(TypeId id) const { return index_.Slot(id).store; }
  ComponentStore& operator[](ComponentId id) const { return *stores_[id]; }
  std::size_t Count() const { return stores_.size(); }
  std::span<ComponentStore* const> Sparse() const { return sparse_; }

  /// Records where a table's column is, when it is new or has moved.
  void Publish(std::uint32_t table, Column& column);

 private:
  void CollectNeeds(ComponentStore& store) const;

  WorldIndex& index_;
  std::vector<std::unique_ptr<ComponentStore>> stores_;
  std::vector<ComponentStore*> sparse_;
  std::vector<TypeSlot> slots_;
};

}  // namespace warren::detail
