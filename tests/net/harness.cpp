#include "net/harness.h"

#include <algorithm>
#include <cmath>

#include "warren/detail/live_values.h"
#include "warren/fields.h"

namespace arena {
namespace {

template <class Network, class Options>
Options On(Network& network, Options options) {
  options.transport = network.NewTransport();
  return options;
}

NetworkServerOptions Recorded(Host& host, NetworkServerOptions options) {
  options.on_join = [&host, given = options.on_join](NetworkServer& server, ClientId client) {
    host.joined.push_back(client);
    if (given) given(server, client);
  };
  const auto record = [&host](ClientId client, const Departure& departure) {
    host.left.emplace_back(client, departure.reason);
    host.last_message = departure.message;
  };
  options.on_leave = [=](NetworkServer&, ClientId id, const Departure& why) { record(id, why); };
  options.on_refuse = [=](const Departure& why) { record(0, why); };
  return options;
}

/// `id_of` gives 0 for an entity that is to be left out.
std::string Describe(const World& world, const std::function<NetworkId(Entity)>& id_of) {
  std::string text;
  const auto translate = [&](Entity entity) {
    return Entity::FromBits(world.Exists(entity) ? id_of(entity) : 0);
  };
  for (const Entity entity : AllEntities(world)) {
    if (id_of(entity) == 0) continue;
    text += std::to_string(id_of(entity)) + " under " +
            std::to_string(translate(world.Parent(entity)).Bits()) + ' ' +
            world.OriginOf(entity).name + std::to_string(world.OriginOf(entity).node);
    for (const TypeInfo* type : world.Components(entity)) {
      if (!type->replicate) continue;
      text += (world.IsEnabled(entity, *type) ? " " : " !") + std::string(type->name);
      for (std::size_t i = 0; world.Get(entity, *type, i).data != nullptr; ++i) {
        text += ':' + std::to_string(detail::HashValue(world.Get(entity, *type, i), 0, translate));
      }
    }
    text += '\n';
  }
  return text;
}

bool IsWithin(const World& world, Entity entity, Entity top) {
  while (entity && entity != top) entity = world.Parent(entity);
  return static_cast<bool>(entity);
}

template <class T>
void Put(World& world, Entity entity, const T& value) {
  if (!world.Has<T>(entity)) world.Add<T>(entity);
  *world.Modify<T>(entity) = value;
}

}  // namespace

Place::Place(Executor* executor)
    : world({.modules = {modules::net_arena()},
             .on_diagnostic =
                 [this](const Diagnostic& fault) {
                   codes.push_back(fault.code);
                   last_diagnostic = fault.message;
                 },
             .executor = executor,
             .min_parallel_seconds = 0}) {
  for (const char* system : {"Undeclared", "Heal"}) world.SetSystemEnabled(system, false);
}

Entity Place::Make(Entity parent, const std::string& name) {
  const Entity entity = world.Create(parent);
  Identifier identifier;
  SetField(identifier, "name", name);
  if (!name.empty()) world.Add(entity, identifier);
  return entity;
}

Player::Player(NetworkClientOptions options)
    : client(*NetworkClient::Connect(world, std::move(options))) {}

void Player::Step(float dt) {
  client.Receive();
  world.Update(dt);
  client.Send();
}

Host::Host(NetworkServerOptions options, Executor* executor)
    : Place(executor), server(*NetworkServer::Listen(world, Recorded(*this, std::move(options)))) {}

void Host::Step(float dt) {
  server.Receive();
  world.Update(dt);
  server.Send();
}

Game::Game(NetworkServerOptions options, Executor* executor)
    : host(On(hub, std::move(options)), executor) {
  Said();
}

Player& Game::Join(NetworkClientOptions options) {
  Player& player = players.emplace_back(On(hub, std::move(options)));
  player.Step();
  Step();
  return player;
}

void Game::Step() {
  host.Step();
  for (Player& player : players) player.Step();
}

Lan::Lan(NetworkServerOptions options) : host(On(network, std::move(options))) { Said(); }

Player& Lan::Join(const LinkConditions& conditions, NetworkClientOptions options) {
  std::unique_ptr<SimulatedLink> link =
      *SimulateLink(options.transport ? std::move(options.transport) : network.NewTransport(),
                    conditions, links.size() + 1);
  links.push_back(link.get());
  options.transport = std::move(link);
  options.address.port = host.server.Port();
  Player& player = players.emplace_back(std::move(options));
  while (player.client.Id() == 0 && !player.client.Ended()) Play();
  return player;
}

void Lan::Play(int ticks) {
  for (int i = 0; i < ticks; ++i) {
    network.Advance(1.0 / 60);
    host.Step(kTick);
    for (Player& player : players) player.Step(kTick);
  }
}

std::string Describe(const Host& host, const std::optional<std::vector<Entity>>& view) {
  const World& world = host.world;
  return Describe(world, [&](Entity entity) {
    const auto shows = [&](Entity top) {
      return world.Exists(top) && (IsWithin(world, entity, top) || IsWithin(world, top, entity));
    };
    const bool seen =
        !view || entity == host.root || std::any_of(view->begin(), view->end(), shows);
    return seen ? host.server.IdOf(entity) : 0;
  });
}

std::string Describe(const Player& player) {
  // An entity that is not a replica has no place here, and must show.
  return Describe(player.world, [&](Entity entity) {
    return player.client.IdOf(entity) != 0 ? player.client.IdOf(entity) : UINT64_MAX;
  });
}

std::vector<Entity> AllEntities(const World& world) {
  std::vector<Entity> all = {world.Root()};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Entity child : world.Children(all[i])) all.push_back(child);
  }
  return all;
}

void Churn(World& world, std::mt19937& random) {
  const std::vector<Entity> all = AllEntities(world);
  const Entity entity = all[random() % all.size()];
  const Entity other = all[random() % all.size()];
  const int number = static_cast<int>(random() % 5);
  const std::vector<const TypeInfo*> types = world.Components(entity);
  const TypeInfo* type = types.empty() ? nullptr : types[random() % types.size()];
  if (type == &TypeOf<NetworkSession>()) type = nullptr;
  const bool may_die = entity != world.Root() && all.size() > 30;
  // Many of these are refused, which is harmless once the result has been read.
  const auto attempt = [](const Status& outcome) { return static_cast<bool>(outcome); };
  const std::function<void()> changes[] = {
      [&] { world.Create(entity); },
      [&] { world.SpawnEntityFromTemplate("Tank", entity); },
      [&] { Put(world, entity, Aim{world.GetCommands().Create(world.Root())}); },
      [&] { may_die&& world.Destroy(entity); },
      [&] { may_die&& world.Reset(entity); },
      [&] { attempt(world.SetParent(entity, other)); },
      [&] { attempt(world.SetParent(entity, world.Parent(other))); },
      [&] {
        Put(world, entity, Health{number, number / 2});
      },
      [&] {
        Put(world, entity, Label{std::string(number, 'x'), std::vector(number / 2, 3)});
      },
      [&] {
        Put(world, entity, Aim{other, std::vector(number, world.Parent(other))});
      },
      [&] { world.Add(entity, Buff{number}, number == 0 ? kForever : static_cast<float>(number)); },
      [&] { attempt(world.Remove<Buff>(entity, number / 2)); },
      [&] { world.Has<Buff>(entity) && ++world.Modify<Buff>(entity)->power; },
      [&] { attempt(world.Add<Stunned>(entity)); },
      [&] {
        const float x = std::ldexp(static_cast<float>(random() % 200) - 100, number * 3 - 12);
        Put(world, entity, TransformComponent{{x, 1, static_cast<float>(number)}});
      },
      [&] { world.ApplyTemplateToEntity(EntityPatch(Buff{1}, Buff{number}, Health{}), entity); },
      [&] { type != nullptr&& world.Remove(entity, *type); },
      [&] { type != nullptr&& world.SetEnabled(entity, *type, number < 2); }};
  changes[random() % std::size(changes)]();
}

}  // namespace arena
