// The calls of World that concern the tree of entities.

#include "warren/detail/name_path.h"
#include "world/names.h"
#include "world/structure.h"
#include "world/world_state.h"

namespace warren {

using detail::Entities;
using detail::EntityIndex;
using detail::IndexOf;
using detail::kRootIndex;

Entity World::Root() const { return state_->storage.entities.HandleOf(kRootIndex); }

Entity World::Create(Entity parent) { return detail::CreateEntity(*state_, parent, {}); }

Entity World::Reset(Entity entity) { return detail::ResetEntity(*state_, entity, {}); }

Status World::Destroy(Entity entity) {
  if (!state_->CanChange(entity)) return state_->Refuse("Destroy", entity);
  if (IndexOf(entity) == kRootIndex) return state_->Fail(detail::RootIsFixed("Destroy"));
  state_->destruction.DestroyNow(IndexOf(entity));
  state_->exceptions.Rethrow();
  return {};
}

bool World::Exists(Entity entity) const { return state_->storage.entities.Exists(entity); }

std::size_t World::EntityCount() const { return state_->storage.EntityCount(); }

Entity World::Parent(Entity entity) const {
  const Entities& entities = state_->storage.entities;
  return Exists(entity) ? entities.HandleOf(entities.ParentOf(IndexOf(entity))) : Entity();
}

ChildRange World::Children(Entity entity) const {
  const Entities& entities = state_->storage.entities;
  const EntityIndex first = Exists(entity) ? entities.LinksOf(IndexOf(entity)).first_child : 0;
  return {entities, entities.HandleOf(first), entities.HandleOf(entities.LinksOf(first).previous)};
}

Status World::SetParent(Entity entity, Entity parent) {
  for (const Entity handle : {entity, parent}) {
    if (!state_->CanChange(handle)) return state_->Refuse("SetParent", handle);
  }
  if (IndexOf(entity) == kRootIndex) return state_->Fail(detail::RootIsFixed("SetParent"));
  if (state_->storage.IsInSubtree(IndexOf(parent), IndexOf(entity))) {
    return state_->Fail(Error(detail::Code::kCycle, "SetParent would put an entity under ",
                              entity == parent ? "itself" : "its own descendant",
                              "; choose a parent outside its subtree"));
  }
  state_->storage.SetParent(IndexOf(entity), IndexOf(parent));
  return {};
}

Entity World::Find(Entity from, std::string_view path) const {
  const Entities& entities = state_->storage.entities;
  EntityIndex entity = Exists(from) ? IndexOf(from) : 0;
  while (entity != 0 && !path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/'));
    if (segment == "." || segment == "..") {
      if (segment == "..") entity = entities.ParentOf(entity);
      path = detail::AfterName(path, segment);
      continue;
    }
    entity = detail::TakeChild(
        path, entities.LinksOf(entity).first_child,
        [&](EntityIndex child) { return entities.LinksOf(child).next; },
        [&](EntityIndex child) { return detail::NameOf(*state_, child); });
    if (segment.empty() && entity != 0 && detail::NameOf(*state_, entity).empty()) return {};
  }
  return entities.HandleOf(entity);
}

}  // namespace warren
