#include "server/ownership.h"

#include <algorithm>
#include <utility>

#include "warren/components.warren.h"

namespace warren::net {

Ownership::Ownership(World& world)
    : world_(world),
      follower_(
          *Follower::Create(world, {.tree = false, .components = {&TypeOf<NetworkOwner>()}})) {
  // A query would leave out the disabled ones.
  std::vector<Entity> all = {world.Root()};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Entity child : world.Children(all[i])) all.push_back(child);
    if (world.Has<NetworkOwner>(all[i])) Settle(all[i], true);
  }
}

void Ownership::Settle() {
  for (const Changes::Component& change : follower_.Take().components) {
    Settle(change.entity, change.added);
  }
}

void Ownership::Settle(Entity entity, bool is_new) {
  const NetworkOwner* owner = world_.Get<NetworkOwner>(entity);
  if (owner == nullptr) return Strike(entity);
  std::string player(owner->player, std::find(owner->player, std::end(owner->player) - 1, '\0'));
  const auto old = deeds_.find(entity);
  const bool handed_over = !is_new && old != deeds_.end() && old->second.player == player &&
                           old->second.client != owner->client;
  if (player.empty() || handed_over) player = PlayerOf(owner->client);
  Record(entity, player.empty() ? owner->client : Reserve(player, owner->client), player);
}

ClientId Ownership::Admit(const std::string& player) {
  const ClientId number = NextNumber();
  if (number == 0) return 0;
  const ClientId old = std::exchange(numbers_[player], number);
  players_[number] = player;
  // The game may have given entities to the number before anyone had it.
  for (const Entity entity : EntitiesOf(number)) Record(entity, number, player);
  if (old == 0) return number;
  for (const Entity entity : EntitiesOf(old)) Record(entity, number, player);
  return number;
}

ClientId Ownership::Reserve(const std::string& player, ClientId wanted) {
  if (const ClientId known = NumberOf(player)) return known;
  const ClientId number =
      wanted > last_number_ && !players_.contains(wanted) ? wanted : NextNumber();
  if (number != 0) players_[numbers_[player] = number] = player;
  return number;
}

ClientId Ownership::NextNumber() {
  while (last_number_ != UINT32_MAX) {
    if (!players_.contains(++last_number_)) return last_number_;
  }
  return 0;
}

ClientId Ownership::NumberOf(const std::string& player) const {
  const auto found = numbers_.find(player);
  return found != numbers_.end() ? found->second : 0;
}

std::string Ownership::PlayerOf(ClientId client) const {
  const auto found = players_.find(client);
  return found != players_.end() ? found->second : std::string();
}

std::vector<Entity> Ownership::EntitiesOf(ClientId client) const {
  std::vector<Entity> entities;
  for (auto estate = estates_.lower_bound({client, 0});
       estate != estates_.end() && estate->first.first == client; ++estate) {
    entities.push_back(estate->second);
  }
  return entities;
}

void Ownership::Record(Entity entity, ClientId client, const std::string& player) {
  NetworkOwner wanted = {client};
  player.copy(wanted.player, sizeof wanted.player - 1);
  if (!Equal(wanted, *world_.Get<NetworkOwner>(entity)))
    *world_.Modify<NetworkOwner>(entity) = wanted;
  Deed& deed = deeds_[entity];
  deed.player = player;
  if (deed.order != 0 && deed.client == client) return;
  estates_.erase({deed.client, deed.order});
  deed.client = client;
  estates_[{client, deed.order = ++last_deed_}] = entity;
}

void Ownership::Strike(Entity entity) {
  if (const auto deed = deeds_.extract(entity)) {
    estates_.erase({deed.mapped().client, deed.mapped().order});
  }
}

ClientId Ownership::OwnerBelow(Entity entity, ClientId inherited) const {
  return world_.IsEnabled<NetworkOwner>(entity) ? world_.Get<NetworkOwner>(entity)->client
                                                : inherited;
}

ClientId OwnerOf(const World& world, Entity entity) {
  while (entity && !world.IsEnabled<NetworkOwner>(entity)) entity = world.Parent(entity);
  return entity ? world.Get<NetworkOwner>(entity)->client : 0;
}

void Ownership::AddDescendants(ClientId client, Entity top, bool pass_other_owners,
                               std::vector<Entity>& receivers) const {
  std::vector<std::pair<Entity, ClientId>> stack = {{top, client}};
  while (!stack.empty()) {
    const auto [entity, owner] = stack.back();
    stack.pop_back();
    if (entity != top && owner == client) receivers.push_back(entity);
    const auto first = static_cast<std::ptrdiff_t>(stack.size());
    for (const Entity child : world_.Children(entity)) {
      if (pass_other_owners || !world_.IsEnabled<NetworkOwner>(child)) {
        stack.emplace_back(child, OwnerBelow(child, owner));
      }
    }
    std::reverse(stack.begin() + first, stack.end());
  }
}

std::vector<Entity> Ownership::Receivers(ClientId client, Entity target,
                                         std::uint32_t targets) const {
  std::vector<Entity> receivers;
  if (targets == kEveryone) {
    for (const Entity top : EntitiesOf(client)) {
      if (OwnerBelow(top, 0) != client) continue;
      receivers.push_back(top);
      AddDescendants(client, top, false, receivers);
    }
    return receivers;
  }
  if ((targets & ON_ENTITY) != 0) receivers.push_back(target);
  if ((targets & ON_PARENTS) != 0) {
    // Each ancestor belongs to the next owner that the climb meets.
    std::vector<Entity> unsettled;
    for (Entity above = world_.Parent(target); above; above = world_.Parent(above)) {
      unsettled.push_back(above);
      if (!world_.IsEnabled<NetworkOwner>(above)) continue;
      if (OwnerBelow(above, 0) == client) {
        receivers.insert(receivers.end(), unsettled.begin(), unsettled.end());
      }
      unsettled.clear();
    }
  }
  if ((targets & ON_CHILDREN) != 0) AddDescendants(client, target, true, receivers);
  return receivers;
}

}  // namespace warren::net
