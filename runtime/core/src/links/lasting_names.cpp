#include "links/lasting_names.h"

#include <algorithm>
#include <utility>

#include "warren/components.warren.h"
#include "warren/detail/live_values.h"

namespace warren::detail {

LastingNames::LastingNames(Context& context, Storage& storage)
    : context_(context),
      storage_(storage),
      store_(*storage.Find(TypeOf<LastingName>().id)),
      changed_(storage, store_) {}

std::string_view LastingNames::NameIn(const void* value) {
  const auto& name = static_cast<const LastingName*>(value)->name;
  return {name, std::find(std::begin(name), std::end(name), '\0')};
}

Diagnostic LastingNames::Taken(std::string_view name) {
  return Error(Code::kNameTaken, "two entities cannot both have the lasting name '", name,
               "'; rename one, or unload the first");
}

Status LastingNames::CheckFree(std::string_view name, Entity taker) {
  CatchUp(Moment::kOpen);
  const Entity owner = Bound(Awaiting(name));
  return owner && owner != taker ? Taken(name) : Status();
}

Status LastingNames::FindClash(std::uint64_t serial) {
  CatchUp(Moment::kOpen);
  for (const Entity name : arrived_) {
    for (auto each = by_name_.lower_bound({RawBits(name), Holder{serial + 1, 0}});
         each != by_name_.end() && each->first.first == RawBits(name); ++each) {
      if (each->second != Bound(name)) return Taken(NameIn(store_.Find(IndexOf(each->second))));
    }
  }
  return {};
}

Entity LastingNames::Bound(Entity reference) const {
  if (!IsAwaiting(reference)) return reference;
  const auto first = by_name_.lower_bound({RawBits(reference), Holder{0, 0}});
  return first != by_name_.end() && first->first.first == RawBits(reference) ? first->second
                                                                             : reference;
}

void LastingNames::Bind(View value) const {
  if (by_name_.empty()) return;
  ForEachReference(value, [&](const FieldInfo& /*field*/, Entity& each) { each = Bound(each); });
}

Entity LastingNames::AwaitingNameOf(Entity entity) const {
  const auto found = by_slot_.find(IndexOf(entity));
  if (found == by_slot_.end()) return {};
  const Entity name = Entity::FromBits(found->second.key);
  return entity && Bound(name) == entity ? name : Entity();
}

void LastingNames::Forget(EntityIndex slot) {
  const auto old = by_slot_.extract(slot);
  if (!old) return;
  by_name_.erase({old.mapped().key, Holder{old.mapped().serial, slot}});
  const Entity name = Entity::FromBits(old.mapped().key);
  if (Bound(name)) arrived_.push_back(name);
}

void LastingNames::Reread(EntityIndex slot) {
  const void* cell = changed_.CellOf(slot);
  if (cell == nullptr || NameIn(cell).empty()) return Forget(slot);
  const Entity name = Awaiting(NameIn(cell));
  const Named now = {store_.entities.HandleOf(slot), store_.entities.SerialOf(slot), RawBits(name)};
  const auto old = by_slot_.find(slot);
  if (old != by_slot_.end() && old->second.entity == now.entity && old->second.key == now.key)
    return;
  Forget(slot);
  by_slot_[slot] = now;
  by_name_[{now.key, Holder{now.serial, slot}}] = now.entity;
  arrived_.push_back(name);
}

void LastingNames::IndexReferences(Moment moment) {
  if (indexes_.empty()) {
    for (ComponentId id = kFirstSchemaComponent; id < storage_.Components().Count(); ++id) {
      const ComponentStore& store = storage_.Components()[id];
      if (HasReferences(store.type.Info())) indexes_.emplace_back(storage_, store, nullptr);
    }
  }
  for (ReferenceIndex& index : indexes_) {
    index.CatchUp(moment);
    if (moment == Moment::kSettled && index.HasUnborn()) index.RereadUnborn();
  }
}

void LastingNames::RewriteHolders(const ReferenceIndex& index, std::span<const Entity> targets,
                                  Rewrite rewrite) {
  std::vector<EntityIndex> holders;
  for (const Entity target : targets) {
    const HolderList* list = index.HoldersOf(target);
    if (list == nullptr) continue;
    list->ForEach([&](Holder holder) {
      holders.push_back(holder.entity);
      return true;
    });
  }
  std::sort(holders.begin(), holders.end());
  holders.erase(std::unique(holders.begin(), holders.end()), holders.end());
  const ComponentType& type = index.store.type;
  for (const EntityIndex holder : holders) {
    void* cell = index.store.Find(holder);
    bool changed = false;
    for (std::size_t i = 0; i < type.InstanceCount(cell); ++i) {
      ForEachReference({type.Info(), type.Instance(cell, i)},
                       [&](const FieldInfo& field, Entity& reference) {
                         const std::uint64_t before = RawBits(reference);
                         rewrite(field, reference);
                         changed = changed || RawBits(reference) != before;
                       });
    }
    if (changed) storage_.NoteWrite(holder, index.store);
  }
}

Entity LastingNames::SecondOf(Entity name) const {
  const auto second = std::next(by_name_.lower_bound({RawBits(name), Holder{0, 0}}));
  return second != by_name_.end() && second->first.first == RawBits(name) ? second->second
                                                                          : Entity();
}

bool LastingNames::HasDiedSince(Entity reference, double time) const {
  const auto fate = fates.find(RawBits(reference));
  return fate != fates.end() && fate->second != kNever && fate->second >= time && !Bound(reference);
}

void LastingNames::ResolveNew(Moment moment) {
  CatchUp(moment);
  if (by_name_.empty() && indexes_.empty()) return;
  IndexReferences(moment);
  const auto keep_present = [&](std::vector<Entity>& names) {
    std::ranges::sort(names, {}, RawBits);
    const auto same = [](Entity a, Entity b) { return RawBits(a) == RawBits(b); };
    names.erase(std::unique(names.begin(), names.end(), same), names.end());
    std::erase_if(names, [&](Entity name) { return !Bound(name); });
  };
  keep_present(arrived_);
  for (const Entity name : arrived_) {
    if (SecondOf(name)) contested_.push_back(name);
  }
  if (moment == Moment::kSettled && !contested_.empty()) {
    keep_present(contested_);
    for (const Entity name : std::exchange(contested_, {})) {
      if (const Entity second = SecondOf(name))
        context_.Report(Taken(NameIn(store_.Find(IndexOf(second)))), nullptr);
    }
  }
  for (ReferenceIndex& index : indexes_) {
    std::vector<Entity>& names = index.newly_awaited;
    if (!index.Empty()) names.insert(names.end(), arrived_.begin(), arrived_.end());
    if (names.empty()) continue;
    keep_present(names);
    RewriteHolders(index, names,
                   [&](const FieldInfo& /*field*/, Entity& each) { each = Bound(each); });
    names.clear();
  }
  arrived_.clear();
}

void LastingNames::ReleaseEach(std::span<const EntityIndex> subtree, bool unborn) {
  std::vector<Entity> leaving;
  for (const EntityIndex entity : subtree) {
    if (store_.Find(entity) != nullptr) leaving.push_back(store_.entities.HandleOf(entity));
  }
  if (leaving.empty()) return;
  CatchUp(Moment::kOpen);
  IndexReferences(Moment::kOpen);
  std::erase_if(leaving, [&](Entity entity) { return !by_slot_.contains(IndexOf(entity)); });
  std::ranges::sort(leaving, {}, RawBits);
  for (const Entity entity : leaving) {
    const auto fate = fates.find(by_slot_.at(IndexOf(entity)).key);
    if (fate != fates.end() && !unborn) fate->second = unloading_ ? kNever : context_.time;
  }
  const auto await = [&](const FieldInfo& field, Entity& reference) {
    if (field.link > LinkRule::kKeep && !unloading_) return;
    if (!std::ranges::binary_search(leaving, RawBits(reference), {}, RawBits)) return;
    reference = Entity::FromBits(by_slot_.at(IndexOf(reference)).key);
  };
  for (const ReferenceIndex& index : indexes_) {
    if (!index.Empty()) RewriteHolders(index, leaving, await);
  }
}

void LastingNames::ForEachReferrer(Entity target,
                                   FunctionRef<void(EntityIndex, const ComponentStore&)> visit) {
  IndexReferences(Moment::kOpen);
  for (const ReferenceIndex& index : indexes_) {
    const HolderList* holders = index.HoldersOf(target);
    if (holders == nullptr) continue;
    holders->ForEach([&](Holder holder) {
      visit(holder.entity, index.store);
      return true;
    });
  }
}

void LastingNames::Restart() {
  if (!IsInUse() && by_slot_.empty()) return;
  by_slot_.clear();
  by_name_.clear();
  changed_.Restart();
  for (ReferenceIndex& index : indexes_) index.Restart();
}

}  // namespace warren::detail
