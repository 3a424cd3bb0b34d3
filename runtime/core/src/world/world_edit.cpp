#include "warren/detail/world_edit.h"

#include "spawning/template_values.h"
#include "warren/fields.h"
#include "world/structure.h"
#include "world/world_state.h"

namespace warren::detail {

bool WorldEdit::IsPossible(const World& world) {
  return WorldState::Of(world).activity == Activity::kFree;
}

std::uint32_t WorldEdit::SpawnOf(const World& world, Entity entity) {
  return WorldState::Of(world).storage.entities.OriginOf(IndexOf(entity)).spawn;
}

WorldEdit::WorldEdit(World& world, LoadReason reason)
    : world_(WorldState::Of(world)), reason_(reason), arrivals_(world_.lifecycle.NewArrivals()) {}

Entity WorldEdit::Create(Entity parent, Entity before) {
  if (!world_.HasRoomFor(1)) return world_.api.Create(parent);  // Which says so.
  Entity entity;
  world_.storage.entities.Allocate(&entity, 1);
  world_.storage.Create(entity, IndexOf(parent), IndexOf(before));
  return entity;
}

void WorldEdit::Move(Entity entity, Entity parent, Entity before) {
  if (const Status moved = world_.api.SetParent(entity, parent); !moved) {
    if (world_.IsBetweenFrames()) world_.Report(moved, nullptr);
  } else if (before) {
    world_.storage.entities.Unlink(IndexOf(entity));
    world_.storage.entities.Link(IndexOf(entity), IndexOf(parent), IndexOf(before));
  }
}

void WorldEdit::Set(Entity entity, const TypeInfo& type, std::span<const Value> values,
                    bool enabled) {
  ComponentStore& store = *world_.storage.components.Find(type.id);
  const EntityIndex index = IndexOf(entity);
  const void* cell = store.Find(index);
  std::size_t kept = cell != nullptr ? store.type.InstanceCount(cell) : 0;
  if (kept > values.size() || (kept != 0 && world_.lifetimes.IsRetired({entity, &store}))) {
    RemoveComponent(world_, index, store);
    kept = 0;
  }
  if (kept != 0) {
    if (!enabled) ToggleComponent(world_, index, store, false);
    const std::size_t earlier = arrivals_.size();
    for (std::size_t i = 0; i < kept; ++i) {
      const View instance(type, store.type.Instance(store.Find(index), i));
      if (Equal(instance, values[i])) continue;
      Assign(instance, values[i]);
      arrivals_.push_back({index, &store, i, true});
    }
    if (arrivals_.size() != earlier) world_.lifecycle.NoteWrite(index, store);
    if (enabled) ToggleComponent(world_, index, store, true);
  }
  for (const Value& value : values.subspan(kept)) {
    PlaceCopy(world_, index, store, value.Data(), arrivals_);
  }
  // Observers have yet to hear of it, so there is nothing to take back.
  if (kept == 0 && !values.empty() && !enabled) world_.storage.SetEnabled(index, store, false);
}

std::uint32_t WorldEdit::NewSpawn() {
  return world_.templates.lineage.NextSpawn() | Origin::kReplicaBit;
}

bool WorldEdit::SetOrigin(Entity entity, const TemplateOrigin& origin, std::uint32_t spawn) {
  const TemplateSlot* slot = world_.templates.TryFind(origin.name);
  if (slot == nullptr || origin.node >= slot->prefab->nodes.size()) return false;
  world_.storage.entities.OriginOf(IndexOf(entity)) = {slot->prefab->nodes[origin.node].key, spawn};
  return true;
}

void WorldEdit::AddFromOrigin(Entity entity, FunctionRef<bool(const TypeInfo&)> choose,
                              FunctionRef<Entity(std::size_t)> entity_of_node) {
  const auto [prefab, node] =
      world_.templates.lineage.MeaningOf(world_.storage.entities.OriginOf(IndexOf(entity)).key);
  if (prefab == nullptr) return;
  const auto handle_of = [&](std::size_t number) { return entity_of_node(number - 1); };
  for (const Prefab::Part& part : prefab->nodes[node].parts) {
    const TypeInfo& type = part.store->type.Info();
    if (!choose(type)) continue;
    void* cell = part.store->Find(IndexOf(entity));
    if (cell == nullptr) {
      PlacePart(world_, IndexOf(entity), part, handle_of, arrivals_);
    } else if (part.store->type.InstanceCount(cell) == 1 &&
               Equal(View(type, part.store->type.Instance(cell, 0)), Value(type))) {
      std::vector<Value> values = part.instances;
      for (Value& value : values) BindReferences(value, handle_of);
      Set(entity, type, values, world_.api.IsEnabled(entity, type));
    }
  }
}

void WorldEdit::Finish() { world_.lifecycle.Welcome(arrivals_, reason_); }

}  // namespace warren::detail
