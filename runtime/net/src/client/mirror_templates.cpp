// The part of `Mirror` that gives replicas what their templates hold.

#include <algorithm>

#include "client/mirror.h"
#include "codes.h"
#include "warren/introspection.h"

namespace warren::net {
namespace {

constexpr std::size_t kMostTemplateWarnings = 100;

enum class Standing : std::uint8_t { kEnabled, kDisabled, kRemoved };

Standing StandingIn(const wire::Gaps& gaps, const TypeInfo& type) {
  if (std::ranges::count(gaps.removed, type.id) != 0) return Standing::kRemoved;
  return std::ranges::count(gaps.disabled, type.id) != 0 ? Standing::kDisabled : Standing::kEnabled;
}

wire::Gaps GapsOf(const Replica& replica, const TypeTable& types) {
  const Part* part = FindPart(replica.parts, types.GapsIndex());
  return part != nullptr ? *part->values.front().As<wire::Gaps>() : wire::Gaps();
}

}  // namespace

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

void Mirror::AddFromTemplate(WorldEdit& edit, NetworkId id, const TypeInfo* only) {
  Replica& replica = replicas_.by_id.at(id);
  replica.gaps = GapsOf(replica, types_);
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
    const Standing standing = StandingIn(replica.gaps, type);
    if (IsTheServers(type) || standing == Standing::kRemoved ||
        (only != nullptr && only != &type)) {
      continue;
    }
    RemapReferences(values.emplace_back(instances[i]), bind);
    if (i + 1 < instances.size() && instances[i + 1].type == &type) continue;
    // One that is there is overwritten only while it holds its defaults, as after a `needs`.
    const ConstView present = world_.Get(replica.entity, type);
    if (present.data == nullptr) {
      edit.Set(replica.entity, type, values, standing == Standing::kEnabled);
    } else if (world_.Get(replica.entity, type, 1).data == nullptr && Equal(present, Value(type))) {
      edit.Set(replica.entity, type, values, world_.IsEnabled(replica.entity, type));
    }
    values.clear();
  }
}

void Mirror::FollowGaps(WorldEdit& edit, NetworkId id) {
  Replica& replica = replicas_.by_id.at(id);
  const wire::Gaps before = std::exchange(replica.gaps, GapsOf(replica, types_));
  const TypeInfo* previous = nullptr;
  for (const ConstView given : TemplateValues(world_, world_.OriginOf(replica.entity))) {
    const TypeInfo& type = *given.type;
    const Standing standing = StandingIn(replica.gaps, type);
    if (std::exchange(previous, &type) == &type || IsTheServers(type) ||
        standing == StandingIn(before, type)) {
      continue;
    }
    const std::vector<Value> values = standing != Standing::kRemoved
                                          ? CopyInstances(world_, replica.entity, type)
                                          : std::vector<Value>();
    if (values.empty() && standing != Standing::kRemoved) {
      AddFromTemplate(edit, id, &type);
    } else {
      edit.Set(replica.entity, type, values, standing == Standing::kEnabled);
    }
  }
}

}  // namespace warren::net
