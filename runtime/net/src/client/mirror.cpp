#include "client/mirror.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "warren/components.warren.h"
#include "warren/introspection.h"

namespace warren::net {
bool IsTheServers(const TypeInfo& type) { return type.replicate || &type == &TypeOf<Lifetime>(); }

std::vector<Value> CopyInstances(const World& world, Entity entity, const TypeInfo& type) {
  std::vector<Value> values;
  while (world.Get(entity, type, values.size()).data != nullptr) {
    values.emplace_back(world.Get(entity, type, values.size()));
  }
  return values;
}

Mirror::Mirror(World& world, TypeTable types)
    : world_(world),
      types_(std::move(types)),
      node_keys_(world),
      watch_(world, {.on_capture = [this](std::any& state) { OnCapture(state); },
                     .on_restore = [this](const std::any& state) { OnRestore(state); }}) {
  replicas_.by_id[kRootId].entity = world.Root();
  ids_.emplace(world.Root(), kRootId);
}

Mirror::~Mirror() {
  Holdings holdings;
  ListHoldings(holdings);
  HeldExceptions exceptions(world_);
  for (const auto& replica : holdings.entities) {
    if (world_.Exists(replica.first)) exceptions.Hold([&] { world_.Destroy(replica.first); });
  }
  for (const auto& part : holdings.components) {
    if (world_.Get(part.first, *part.second).data == nullptr) continue;
    exceptions.Hold([&] { world_.Remove(part.first, *part.second); });
  }
  if (world_.Has<NetworkReplica>(world_.Root())) {
    exceptions.Hold([&] { world_.Remove<NetworkReplica>(world_.Root()); });
  }
  exceptions.ReportAll();
}

NetworkId Mirror::IdOf(Entity entity) const {
  const auto found = ids_.find(entity);
  return found != ids_.end() ? found->second : 0;
}

Entity Mirror::EntityOf(NetworkId id) const {
  const auto found = replicas_.by_id.find(id);
  const Entity entity = found != replicas_.by_id.end() ? found->second.entity : Entity();
  return world_.Exists(entity) ? entity : Entity();
}

void Mirror::Prepare() {
  if (!node_keys_.Refresh() && !restored_) return;
  WorldEdit::Apply(world_, kReplication, [&](WorldEdit& edit) {
    if (restored_) return CatchUp(edit);
    for (const NetworkId id : std::vector(without_origin_.begin(), without_origin_.end())) {
      if (EntityOf(id) && SetOrigin(edit, id)) AddFromTemplate(edit, id);
    }
  });
}

void Mirror::Apply(StagedFrame frame, HeldExceptions& exceptions) {
  // Every sibling that stays in `places` is then where it belongs.
  for (wire::Placement& placement : frame.placements) {
    const auto [entry, added] = replicas_.by_id.try_emplace(placement.entity);
    Replica& replica = entry->second;
    if (added) {
      replica.template_name = std::move(placement.template_name);
      replica.template_node = placement.template_node;
      replica.spawn = placement.spawn;
      replica.serial = frame.stamp.serial;
    }
    replicas_.places.erase(PlaceOf(placement.entity, replica));
    standing_.erase(PlaceOf(placement.entity, replica));
    replica.parent = placement.parent;
    replica.rank = placement.rank;
  }
  for (const auto& [id, owned] : frame.states) {
    Replica& replica = replicas_.by_id.at(id);
    replica.serial = frame.stamp.serial;
    if (std::exchange(replica.owned, owned) == owned) continue;
    owned ? static_cast<void>(owned_.insert(id)) : Disown(id);
  }
  exceptions.Hold([&] {
    WorldEdit::Apply(world_, kReplication, [&](WorldEdit& edit) { Follow(edit, frame); });
  });
  for (StagedFrame::Event& event : frame.events) exceptions.Hold([&] { Deliver(event); });
  for (const NetworkId id : frame.removals) {
    if (const Entity entity = EntityOf(id)) exceptions.Hold([&] { world_.Destroy(entity); });
    Forget(id);
  }
  exceptions.Hold([&] { Unlink(frame.removals); });
}

void Mirror::Disown(NetworkId id) {
  owned_.erase(id);
  withheld_.erase(withheld_.lower_bound({id, 0}), withheld_.upper_bound({id, UINT32_MAX}));
}

void Mirror::Release(std::span<const PartKey> keys) {
  WorldEdit::Apply(world_, kReplication, [&](WorldEdit& edit) {
    for (const PartKey& key : keys) {
      if (withheld_.erase(key) != 0 && EntityOf(key.first)) Write(edit, key);
    }
  });
}

void Mirror::RenewLifetimes(double server_time) {
  constexpr double kLeastSeconds = 1e-3;
  std::erase_if(timed_, [&](const PartKey& key) {
    const auto replica = replicas_.by_id.find(key.first);
    const Part* part =
        replica != replicas_.by_id.end() ? FindPart(replica->second.parts, key.second) : nullptr;
    if (part == nullptr) return true;
    const std::vector<double>& expiries = part->packed.expiries;
    const TypeInfo& type = *types_.At(key.second);
    for (std::size_t i = 0; i < part->packed.count; ++i) {
      const double left = expiries.empty() ? HUGE_VAL : expiries[i] - server_time;
      const float seconds =
          left < FLT_MAX ? static_cast<float>(std::max(left, kLeastSeconds)) : kForever;
      // It fails for one that this world has removed or erased.
      if (!world_.SetLifetime(replica->second.entity, type, seconds, i)) break;
    }
    return expiries.empty();
  });
}

void Mirror::Unlink(const std::set<NetworkId>& removed) {
  const auto cleans_up = [](const FieldInfo& field) { return field.link > LinkRule::kKeep; };
  std::set<PartKey> linking;
  for (const NetworkId id : removed) {
    for (auto reference = references_.lower_bound({id, {}});
         reference != references_.end() && reference->first == id; ++reference) {
      if (std::ranges::any_of(types_.At(reference->second.second)->fields, cleans_up))
        linking.insert(reference->second);
    }
  }
  if (linking.empty()) return;
  WorldEdit::Apply(world_, kReplication, [&](WorldEdit& edit) {
    for (const PartKey& key : linking) {
      if (EntityOf(key.first)) Write(edit, key);
    }
  });
}

void Mirror::Follow(WorldEdit& edit, StagedFrame& frame) {
  if (!world_.Has<NetworkReplica>(world_.Root())) edit.Set(world_.Root(), NetworkReplica());
  for (const wire::Placement& placement : frame.placements) {
    const NetworkId id = placement.entity;
    const Entity moved = EntityOf(id);
    Materialize(edit, moved ? placement.parent : id);
    const Entity parent = EntityOf(placement.parent);
    if (moved && parent) edit.Move(moved, parent, NextSibling(id));
    replicas_.places.insert(PlaceOf(id, replicas_.by_id.at(id)));
    standing_.insert(PlaceOf(id, replicas_.by_id.at(id)));
  }

  std::set<PartKey> stale;
  for (auto& [key, part] : frame.parts) {
    Store(key, std::move(part));
    Materialize(edit, key.first);
    stale.insert(stale.end(), key);
  }
  for (const NetworkId id : created_) {
    for (auto reference = references_.lower_bound({id, {}});
         reference != references_.end() && reference->first == id; ++reference) {
      stale.insert(reference->second);
    }
  }
  const std::set<NetworkId> created(created_.begin(), created_.end());
  for (const PartKey& key : stale) {
    if (!created.contains(key.first) && EntityOf(key.first)) Write(edit, key);
  }
  for (const NetworkId id : std::exchange(created_, {})) {
    AddFromTemplate(edit, id);
    for (const Part& part : replicas_.by_id.at(id).parts) Write(edit, {id, part.packed.type});
  }
}

void Mirror::Store(PartKey key, Part part) {
  std::vector<Part>& parts = replicas_.by_id.at(key.first).parts;
  if (Part* old = FindPart(parts, key.second)) {
    IndexReferences(key.first, *old, false);
    parts.erase(parts.begin() + (old - parts.data()));
  }
  if (part.values.empty()) return;
  IndexReferences(key.first, part, true);
  if (!part.packed.expiries.empty() && key.second != types_.GapsIndex()) timed_.insert(key);
  const auto later = std::find_if(parts.begin(), parts.end(), [&](const Part& other) {
    return other.packed.type > key.second;
  });
  parts.insert(later, std::move(part));
}

void Mirror::IndexReferences(NetworkId id, Part& part, bool add) {
  if (!types_.HasReferences(part.packed.type)) return;
  for (Value& value : part.values) {
    RemapReferences(value, [&](Entity target) {
      const std::pair<NetworkId, PartKey> reference = {target.Bits(), {id, part.packed.type}};
      if (add) references_.insert(reference);
      if (!add) references_.erase(reference);
      return target;
    });
  }
}

void Mirror::Materialize(WorldEdit& edit, NetworkId id) {
  // An ancestor lacks an entity only if the client has destroyed it.
  std::vector<NetworkId> missing;
  for (; !EntityOf(id); id = replicas_.by_id.at(id).parent) missing.push_back(id);
  for (; !missing.empty(); missing.pop_back()) {
    Replica& replica = replicas_.by_id.at(missing.back());
    ids_.erase(replica.entity);
    replica.entity = edit.Create(EntityOf(replica.parent), NextSibling(missing.back()));
    if (!replica.entity) return;
    ids_.emplace(replica.entity, missing.back());
    standing_.insert(PlaceOf(missing.back(), replica));
    edit.Set(replica.entity, NetworkReplica());
    created_.push_back(missing.back());
    if (!replica.template_name.empty()) JoinSpawn(edit, missing.back());
  }
}

Entity Mirror::NextSibling(NetworkId id) {
  const Replica& replica = replicas_.by_id.at(id);
  // One that the client has destroyed or moved is passed over once, and not by each that comes
  // back.
  for (auto place = standing_.upper_bound(PlaceOf(id, replica));
       place != standing_.end() && std::get<0>(*place) == replica.parent;
       place = standing_.erase(place)) {
    const Entity sibling = EntityOf(std::get<2>(*place));
    if (sibling && world_.Parent(sibling) == EntityOf(replica.parent)) return sibling;
  }
  return {};
}

std::span<const Value> Mirror::Localize(const Part& part, std::vector<Value>& storage) const {
  if (!types_.HasReferences(part.packed.type)) return part.values;
  storage = part.values;
  for (Value& value : storage) {
    RemapReferences(value, [&](Entity target) { return EntityOf(target.Bits()); });
  }
  return storage;
}

void Mirror::Write(WorldEdit& edit, PartKey key) {
  if (key.second == types_.GapsIndex()) return FollowGaps(edit, key.first);
  const Replica& replica = replicas_.by_id.at(key.first);
  const TypeInfo& type = *types_.At(key.second);
  const Part* part = FindPart(replica.parts, key.second);
  if (part == nullptr) {
    edit.Set(replica.entity, type, {});
    return;
  }
  const bool enabled = !part->packed.disabled;
  std::vector<Value> values;
  if (replica.owned && (type.input || IsWithheld(key))) {
    values = CopyInstances(world_, replica.entity, type);
  }
  edit.Set(replica.entity, type, values.empty() ? Localize(*part, values) : values, enabled);
}

void Mirror::Deliver(StagedFrame::Event& event) {
  const bool broadcast = event.targets == kEveryone;
  const Entity target = broadcast ? world_.Root() : EntityOf(event.entity);
  if (!target) return;
  RemapReferences(event.value, [&](Entity entity) { return EntityOf(entity.Bits()); });
  world_.SendNow(target, std::move(event.value),
                 broadcast ? ON_ENTITY | ON_CHILDREN : event.targets);
}

void Mirror::Forget(NetworkId id) {
  auto entry = replicas_.by_id.extract(id);
  Replica& replica = entry.mapped();
  for (Part& part : replica.parts) IndexReferences(id, part, false);
  replicas_.places.erase(PlaceOf(id, replica));
  standing_.erase(PlaceOf(id, replica));
  Disown(id);
  ids_.erase(replica.entity);
  without_origin_.erase(id);
  if (const auto spawn = spawns_.find(replica.spawn); spawn != spawns_.end()) {
    std::map<NodeKey, NetworkId>& members = spawn->second.by_node;
    const auto member = members.find(replica.template_node);
    if (member != members.end() && member->second == id) members.erase(member);
    if (members.empty()) spawns_.erase(spawn);
  }
}

}  // namespace warren::net
