#include "client/mirror.h"

#include <algorithm>

#include "codes.h"
#include "warren/components.warren.h"
#include "warren/introspection.h"

namespace warren::net {
namespace {

constexpr std::size_t kMostTemplateWarnings = 100;

Replicas::Place PlaceOf(NetworkId id, const Replica& replica) {
  return {replica.parent, replica.rank, id};
}

/// The server alone says which replicated components an entity has, and when it ends.
bool IsTheServers(const TypeInfo& type) { return type.replicate || &type == &TypeOf<Lifetime>(); }

constexpr EditOptions kReplication = {LoadReason::kReplicate, IsTheServers};

}  // namespace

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
    }
    replicas_.places.erase(PlaceOf(placement.entity, replica));
    replica.parent = placement.parent;
    replica.rank = placement.rank;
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
  for (const wire::Placement& placement : frame.placements) {
    const NetworkId id = placement.entity;
    const Entity moved = EntityOf(id);
    Materialize(edit, moved ? placement.parent : id);
    const Entity parent = EntityOf(placement.parent);
    if (moved && parent) edit.Move(moved, parent, NextSibling(id));
    replicas_.places.insert(PlaceOf(id, replicas_.by_id.at(id)));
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
    for (const Part& part : replicas_.by_id.at(id).parts) Write(edit, {id, part.type});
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
  const auto later = std::find_if(parts.begin(), parts.end(),
                                  [&](const Part& other) { return other.type > part.type; });
  parts.insert(later, std::move(part));
}

void Mirror::IndexReferences(NetworkId id, Part& part, bool add) {
  if (!types_.HasReferences(part.type)) return;
  for (Value& value : part.values) {
    RemapReferences(value, [&](Entity target) {
      const std::pair<NetworkId, PartKey> reference = {target.Bits(), {id, part.type}};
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
    created_.push_back(missing.back());
    if (!replica.template_name.empty()) JoinSpawn(edit, missing.back());
  }
}

void Mirror::JoinSpawn(WorldEdit& edit, NetworkId id) {
  const Replica& replica = replicas_.by_id.at(id);
  Spawn& spawn = spawns_[replica.spawn];
  if (spawn.by_node.empty()) spawn.own_number = edit.NewSpawn();
  spawn.by_node[replica.template_node] = id;
  if (SetOrigin(edit, id)) return;
  without_origin_.insert(id);
  const std::string name = Printable(replica.template_name);
  if (missing_templates_.size() < kMostTemplateWarnings && missing_templates_.insert(name).second) {
    world_.Report(
        AsWarning(Error(Code::kUnknownTemplate, "the server's template '", name,
                        "' is missing or different here, so its entities may have only their "
                        "replicated components; give the client the same templates")));
  }
}

bool Mirror::SetOrigin(WorldEdit& edit, NetworkId id) {
  const Replica& replica = replicas_.by_id.at(id);
  const auto node = node_keys_.NodeOf(replica.template_name, replica.template_node);
  const bool set = node && edit.SetOrigin(replica.entity, {replica.template_name, *node,
                                                           spawns_[replica.spawn].own_number});
  if (set) without_origin_.erase(id);
  return set;
}

Entity Mirror::NextSibling(NetworkId id) const {
  const Replica& replica = replicas_.by_id.at(id);
  for (auto place = replicas_.places.upper_bound(PlaceOf(id, replica));
       place != replicas_.places.end() && std::get<0>(*place) == replica.parent; ++place) {
    const Entity sibling = EntityOf(std::get<2>(*place));
    if (sibling && world_.Parent(sibling) == EntityOf(replica.parent)) return sibling;
  }
  return {};
}

void Mirror::AddFromTemplate(WorldEdit& edit, NetworkId id) {
  const Replica& replica = replicas_.by_id.at(id);
  const auto bind = [&](Entity reference) {
    if (warren::SlotOf(reference).generation != 0) return reference;
    const auto& members = spawns_[replica.spawn].by_node;
    const auto found =
        members.find(node_keys_.KeyOf(replica.template_name, warren::SlotOf(reference).index - 1));
    return found != members.end() ? EntityOf(found->second) : Entity();
  };
  const std::vector<ConstView> instances = TemplateValues(world_, world_.OriginOf(replica.entity));
  std::vector<Value> values;
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const TypeInfo& type = *instances[i].type;
    if (IsTheServers(type)) continue;
    RemapReferences(values.emplace_back(instances[i]), bind);
    if (i + 1 < instances.size() && instances[i + 1].type == &type) continue;
    // One that is there is overwritten only while it holds its defaults, as after a `needs`.
    const ConstView present = world_.Get(replica.entity, type);
    if (present.data == nullptr) {
      edit.Set(replica.entity, type, values);
    } else if (world_.Get(replica.entity, type, 1).data == nullptr && Equal(present, Value(type))) {
      edit.Set(replica.entity, type, values, world_.IsEnabled(replica.entity, type));
    }
    values.clear();
  }
}

void Mirror::Write(WorldEdit& edit, PartKey key) {
  const Replica& replica = replicas_.by_id.at(key.first);
  const TypeInfo& type = *types_.At(key.second);
  const Part* part = FindPart(replica.parts, key.second);
  if (part == nullptr) {
    edit.Set(replica.entity, type, {});
    return;
  }

  std::vector<Value> translated;
  if (types_.HasReferences(part->type)) translated = part->values;
  for (Value& value : translated) {
    RemapReferences(value, [&](Entity target) { return EntityOf(target.Bits()); });
  }
  edit.Set(replica.entity, type, translated.empty() ? part->values : translated, !part->disabled);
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
