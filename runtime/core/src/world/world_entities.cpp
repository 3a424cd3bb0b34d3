// The calls of World that concern entities: their tree, names and links.

#include "matching/relations.h"
#include "world/world_state.h"

namespace warren {

using detail::Entities;
using detail::EntityIndex;
using detail::IndexOf;
using detail::kRootIndex;

Entity World::Root() const { return state_->storage.GetEntities().HandleOf(kRootIndex); }

Entity World::Create(Entity parent) { return state_->editor.Create(parent, {}); }

Entity World::CreateFrom(Entity parent, Entity reserved,
                         std::span<const detail::NewComponent> components) {
  return state_->editor.Create(parent, reserved, components);
}

Entity World::Reset(Entity entity) { return state_->editor.Reset(entity, {}); }

Status World::Destroy(Entity entity) {
  WARREN_HOST_CALL(state_->context, kDestroy, .entity = entity);
  state_->storage.GetEntities().PrefetchLinks(entity);
  if (!state_->context.CanChange(entity)) return state_->context.Refuse("Destroy", entity);
  if (IndexOf(entity) == kRootIndex) return state_->context.Fail(detail::RootIsFixed("Destroy"));
  state_->editor.Destroy(IndexOf(entity));
  state_->context.exceptions.Rethrow();
  return {};
}

bool World::Exists(Entity entity) const { return state_->storage.GetEntities().Exists(entity); }

std::size_t World::EntityCount() const { return state_->storage.EntityCount(); }

Entity World::Parent(Entity entity) const {
  const Entities& entities = state_->storage.GetEntities();
  return Exists(entity) ? entities.HandleOf(entities.ParentOf(IndexOf(entity))) : Entity();
}

ChildRange World::Children(Entity entity) const {
  const Entities& entities = state_->storage.GetEntities();
  const EntityIndex first = Exists(entity) ? entities.LinksOf(IndexOf(entity)).first_child : 0;
  return {entities, entities.HandleOf(first), entities.HandleOf(entities.LinksOf(first).previous)};
}

Status World::SetParent(Entity entity, Entity parent) {
  WARREN_HOST_CALL(state_->context, kSetParent, .entity = entity, .parent = parent);
  for (const Entity handle : {entity, parent}) {
    state_->storage.GetEntities().PrefetchLinks(handle);
    if (!state_->context.CanChange(handle)) return state_->context.Refuse("SetParent", handle);
  }
  if (Status valid = state_->editor.CheckMove("SetParent", entity, parent); !valid)
    return state_->context.Fail(valid);
  state_->storage.SetParent(IndexOf(entity), IndexOf(parent));
  return {};
}

Entity World::Find(Entity from, std::string_view path) const {
  using Search = detail::Names::Search;
  // Systems may be running on other threads, and have not said that they read names.
  const bool in_system = state_->context.CurrentActivity() == detail::Activity::kSystem;
  return state_->names.Follow(from, path, in_system ? Search::kScan : Search::kIndexing);
}

Entity World::FindNamed(std::string_view lasting_name) const {
  if (state_->context.CurrentActivity() != detail::Activity::kSystem)
    state_->lasting.CatchUp(detail::Moment::kOpen);
  return lasting_name.empty() ? Entity() : state_->lasting.Bound(detail::Awaiting(lasting_name));
}

std::vector<Entity> World::Referrers(Entity target, const TypeInfo* type,
                                     std::uint32_t field) const {
  std::vector<Entity> referrers;
  detail::ReferenceIndex* link = state_->links.Find(type->id, field);
  if (link == nullptr) {
    Report(Error(detail::Code::kNotALink, "Referrers was asked about field ", field, " of ",
                 type->full_name, ", which is no link in this world; give it (warren.field).link"));
  }
  if (link == nullptr || !Exists(target)) return referrers;
  if (state_->context.CurrentActivity() != detail::Activity::kSystem)
    state_->links.CatchUp(*link, detail::Moment::kOpen);
  detail::ForEachReferrer(*link, target, [&](EntityIndex referrer) {
    referrers.push_back(state_->storage.GetEntities().HandleOf(referrer));
    return true;
  });
  return referrers;
}

}  // namespace warren
