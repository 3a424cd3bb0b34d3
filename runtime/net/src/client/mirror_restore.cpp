// The part of `Mirror` that follows its world through a checkpoint.

#include "client/mirror.h"
#include "warren/introspection.h"

namespace warren::net {

void Mirror::ListHoldings(Holdings& holdings) const {
  if (restored_) {
    holdings = *restored_;
    return;
  }
  holdings.connection = connection_;
  holdings.entities.clear();
  holdings.components.clear();
  const auto add = [&](NetworkId id) {
    const Replica& replica = replicas_.by_id.at(id);
    if (id != kRootId) holdings.entities.emplace_back(replica.entity, id);
    for (const Part& part : replica.parts) {
      const TypeInfo* type = types_.At(part.packed.type);
      if (type != nullptr) holdings.components.emplace_back(replica.entity, type);
    }
  };
  add(kRootId);
  for (const auto& [parent, rank, id] : replicas_.places) add(id);
}

void Mirror::OnCapture(std::any& state) const {
  auto* reused = std::any_cast<Holdings>(&state);
  ListHoldings(reused != nullptr ? *reused : state.emplace<Holdings>());
}

void Mirror::OnRestore(const std::any& state) {
  const auto* holdings = std::any_cast<Holdings>(&state);
  restored_ = holdings != nullptr ? *holdings : Holdings();
  ids_ = {{world_.Root(), kRootId}};
  for (auto& [id, replica] : replicas_.by_id) {
    if (id != kRootId) replica.entity = {};
  }
  // Another server's ids mean nothing here.
  if (restored_->connection != connection_) return;
  for (const auto& [entity, id] : restored_->entities) {
    const auto found = replicas_.by_id.find(id);
    if (found == replicas_.by_id.end() || !world_.Exists(entity)) continue;
    found->second.entity = entity;
    ids_.emplace(entity, id);
  }
}

void Mirror::CatchUp(WorldEdit& edit) {
  const Holdings restored = *std::exchange(restored_, std::nullopt);
  for (const auto& [entity, type] : restored.components) {
    const auto replica = replicas_.by_id.find(IdOf(entity));
    if (replica == replicas_.by_id.end()) continue;
    if (FindPart(replica->second.parts, *types_.IndexOf(*type)) == nullptr) {
      edit.Set(entity, *type, {});
    }
  }

  edit.Set(world_.Root(), NetworkReplica());
  std::vector<NetworkId> all = {kRootId};
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::size_t first = all.size();
    for (auto place = replicas_.places.lower_bound({all[i], 0, 0});
         place != replicas_.places.end() && std::get<0>(*place) == all[i]; ++place) {
      all.push_back(std::get<2>(*place));
    }
    // From the last, so that each has a sibling in its right place to go before.
    for (std::size_t child = all.size(); child > first; --child) PutBack(edit, all[child - 1]);
  }

  const std::set<NetworkId> created(created_.begin(), created_.end());
  created_.clear();
  for (const NetworkId id : all) {
    const Entity entity = EntityOf(id);
    if (!entity) continue;
    Replica& replica = replicas_.by_id.at(id);
    replica.gaps = {};
    const bool is_new = created.contains(id);
    const bool bare = is_new || world_.OriginOf(entity).name.empty();
    if (!is_new && !replica.template_name.empty()) JoinSpawn(edit, id);
    if (bare) AddFromTemplate(edit, id);
    for (const Part& part : replica.parts) {
      Write(edit, {id, part.packed.type});
      // It may have come back with a lifetime that it has since lost.
      if (part.packed.type != types_.GapsIndex()) timed_.emplace(id, part.packed.type);
    }
  }

  for (const auto& [entity, id] : restored.entities) {
    if (IdOf(entity) == 0 && world_.Exists(entity)) edit.Destroy(entity);
  }
}

void Mirror::PutBack(WorldEdit& edit, NetworkId id) {
  const Entity entity = EntityOf(id);
  if (!entity) return Materialize(edit, id);
  const Entity parent = EntityOf(replicas_.by_id.at(id).parent);
  if (!parent) return;
  standing_.insert(PlaceOf(id, replicas_.by_id.at(id)));
  Entity next = warren::NextSibling(world_, entity);
  while (next && IdOf(next) == 0) next = warren::NextSibling(world_, next);
  const Entity wanted = NextSibling(id);
  if (world_.Parent(entity) != parent || next != wanted) edit.Move(entity, parent, wanted);
}

}  // namespace warren::net
