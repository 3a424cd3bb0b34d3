#include "app/match.h"

#include <algorithm>
#include <vector>

namespace tanks {
namespace {

// The first seat of each team, then the second of each, and so on.
std::vector<Entity> SeatsInTurn(const warren::World& world) {
  std::vector<Entity> seats;
  std::size_t teams = 0;
  for (const Entity team : world.Children(FindArena(world))) {
    if (!world.Has<Team>(team)) continue;
    std::size_t place = teams++;
    for (const Entity child : world.Children(team)) {
      if (!world.Has<Seat>(child)) continue;
      seats.insert(seats.begin() + std::min(place, seats.size()), child);
      place += teams;
    }
  }
  return seats;
}

}  // namespace

warren::Status StartMatch(warren::World& world) {
  const warren::Result<Entity> arena = world.SpawnEntityFromTemplate("Arena", world.Root());
  if (!arena) return warren::Status(arena);
  return world.ApplyTemplateToEntity("CaptureTheFlag", *arena);
}

Entity FindArena(const warren::World& world) { return world.Find(world.Root(), "arena"); }

void SeatPlayers(warren::World& world, std::span<const std::uint32_t> players) {
  const std::vector<Entity> seats = SeatsInTurn(world);
  for (const Entity seat : seats) {
    const auto* owner = world.Get<NetworkOwner>(seat);
    if (owner != nullptr && std::count(players.begin(), players.end(), owner->client) == 0) {
      world.Remove<NetworkOwner>(seat);
    }
  }
  for (const std::uint32_t player : players) {
    if (world.Exists(FindSeat(world, player))) continue;
    const auto vacant = std::find_if(seats.begin(), seats.end(),
                                     [&](Entity seat) { return !world.Has<NetworkOwner>(seat); });
    if (vacant != seats.end()) world.Add(*vacant, NetworkOwner{player});
  }
}

Entity FindSeat(const warren::World& world, std::uint32_t player) {
  for (const Entity seat : SeatsInTurn(world)) {
    const auto* owner = world.Get<NetworkOwner>(seat);
    if (owner != nullptr && owner->client == player) return seat;
  }
  return {};
}

}  // namespace tanks
