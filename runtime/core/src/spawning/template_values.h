#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lifecycle/editor.h"
#include "warren/detail/prefab.h"
#include "warren/function_ref.h"

// Gives a template's values, whose references are node numbers, to the entities of one spawn.
namespace warren::detail {

/// The entity of a node number, or null.
using NodeHandles = FunctionRef<Entity(std::size_t)>;

/// Whether a reference inside a patch stands for a node, rather than being a live handle.
inline bool IsNodeReference(Entity reference) { return GenerationOf(reference) == 0; }

inline const ComponentStore& StoreOf(const Storage& storage, const Prefab::Part& part) {
  return *storage.Find(part.type->id);
}

/// Replaces the node numbers in a value with the handles of one spawn.
void BindReferences(View value, std::span<const Entity> handles);
void BindReferences(View value, NodeHandles handle_of);
/// Replaces those in a node's parts with other numbers.
void RenumberReferences(std::span<Prefab::Part> parts, NodeHandles number_of);

/// Gives an entity one of a part's instances, or all of them, as by `PlaceInstance`.
void PlacePart(Editor& editor, EntityIndex entity, const Prefab::Part& part, std::size_t instance,
               NodeHandles handle_of, std::vector<Arrival>& arrivals);
void PlacePart(Editor& editor, EntityIndex entity, const Prefab::Part& part, NodeHandles handle_of,
               std::vector<Arrival>& arrivals);

}  // namespace warren::detail
