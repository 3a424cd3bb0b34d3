#include "net/harness.h"

#include <algorithm>
#include <set>

#include "warren/detail/live_values.h"
#include "warren/fields.h"

namespace arena {
namespace {

using Kind = Transport::Event::Kind;

class HubTransport final : public Transport {
 public:
  explicit HubTransport(Hub& hub) : hub_(hub) {}

  Result<std::uint16_t> Listen(const NetworkAddress& /*address*/,
                               std::size_t /*max_peers*/) override {
    return std::uint16_t{1};
  }
  Result<Peer> Connect(const NetworkAddress& /*address*/) override {
    self_ = hub_.Dial();
    hub_.boxes[self_].push_back({Kind::kOpened, self_});
    return self_;
  }
  std::optional<Event> Poll() override {
    for (std::deque<Hub::Mail>& box = hub_.boxes[self_]; !box.empty();) {
      current_ = std::move(box.front());
      box.pop_front();
      if (closed_.contains(current_.peer)) continue;
      return Event{current_.kind, current_.peer, current_.packet, current_.code};
    }
    return {};
  }
  void Send(Peer peer, std::string_view packet) override {
    if (closed_.contains(peer)) return;
    if (self_ == 0) hub_.sent += packet;
    BoxOf(peer).push_back({Kind::kPacket, peer, std::string(packet)});
  }
  void Flush() override {}
  std::size_t Backlog(Peer peer) const override {
    std::size_t bytes = 0;
    for (const Hub::Mail& mail : BoxOf(peer)) bytes += mail.packet.size();
    return bytes;
  }
  void Close(Peer peer, std::uint32_t code) override {
    if (closed_.insert(peer).second) BoxOf(peer).push_back({Kind::kClosed, peer, {}, code});
  }

 private:
  std::deque<Hub::Mail>& BoxOf(Peer peer) const { return hub_.boxes[self_ == 0 ? peer : 0]; }

  Hub& hub_;
  Peer self_ = 0;
  Hub::Mail current_ = {};
  std::set<Peer> closed_;
};

template <class Options>
Options On(Hub& hub, Options options) {
  options.transport = hub.NewTransport();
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

NetworkClientOptions Welcomed(Hub& hub, NetworkClientOptions options) {
  wire::Welcome welcome = {.client = 1, .max_packet_bytes = 1000};
  for (const TypeInfo* type : ForgedTypes()) welcome.types.push_back(type->id);
  const wire::Frame frame = {.placements = {{2, 1, 10}, {3, 2, 10}, {4, 2, 20}},
                             .changes = {{2, 0, {""}}}};
  hub.ToClient(1, PacketOf(welcome));
  hub.ToClient(1, FramePacket(Encode(frame)));
  return On(hub, std::move(options));
}

}  // namespace

std::unique_ptr<Transport> Hub::NewTransport() { return std::make_unique<HubTransport>(*this); }

Transport::Peer Hub::Dial() {
  boxes[0].push_back({Kind::kOpened, ++last_peer});
  return last_peer;
}

void Hub::ToServer(Transport::Peer from, std::string packet) {
  boxes[0].push_back({Kind::kPacket, from, std::move(packet)});
}

void Hub::ToClient(Transport::Peer to, std::string packet) {
  boxes[to].push_back({Kind::kPacket, to, std::move(packet)});
}

Place::Place(Executor* executor)
    : world({.modules = {modules::net_arena()},
             .on_diagnostic = [this](const Diagnostic& fault) { codes.push_back(fault.code); },
             .executor = executor,
             .min_parallel_seconds = 0}) {}

Entity Place::Make(Entity parent, const std::string& name) {
  const Entity entity = world.Create(parent);
  Identifier identifier;
  SetField(identifier, "name", name);
  if (!name.empty()) world.Add(entity, identifier);
  return entity;
}

Player::Player(NetworkClientOptions options)
    : client(*NetworkClient::Connect(world, std::move(options))) {}

void Player::Step() {
  client.Receive();
  world.Update(0.25F);
  client.Send();
}

Host::Host(NetworkServerOptions options, Executor* executor)
    : Place(executor), server(*NetworkServer::Listen(world, Recorded(*this, std::move(options)))) {}

void Host::Step() {
  server.Receive();
  world.Update(0.25F);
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

ForgedServer::ForgedServer(NetworkClientOptions options)
    : player(Welcomed(hub, std::move(options))) {
  player.Step();
  Said();
}

const std::vector<const TypeInfo*>& ForgedTypes() {
  static const std::vector<const TypeInfo*> kTypes = {
      &TypeOf<Health>(),     &TypeOf<Label>(),   &TypeOf<Aim>(),
      &TypeOf<Buff>(),       &TypeOf<Stunned>(), &TypeOf<Probe>(),
      &TypeOf<Identifier>(), &TypeOf<Note>(),    &TypeOf<Order>()};
  return kTypes;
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
      [&] { world.ApplyTemplateToEntity(EntityPatch(Buff{1}, Buff{number}, Health{}), entity); },
      [&] { type != nullptr&& world.Remove(entity, *type); },
      [&] { type != nullptr&& world.SetEnabled(entity, *type, number < 2); }};
  changes[random() % std::size(changes)]();
}

std::string PacketOf(const wire::Event& event) {
  return Encode(wire::Packet{{.event = event}, wire::Packet_event_tag});
}

std::string PacketOf(const wire::Hello& hello) {
  return Encode(wire::Packet{{.hello = hello}, wire::Packet_hello_tag});
}

std::string PacketOf(const wire::Welcome& welcome) {
  return Encode(wire::Packet{{.welcome = welcome}, wire::Packet_welcome_tag});
}

std::string FramePacket(std::string frame, bool more) {
  return Encode(
      wire::Packet{{.frame_part = {std::move(frame), more}}, wire::Packet_frame_part_tag});
}

wire::Hello HonestHello() {
  Hub hub;
  Player player(On(hub, NetworkClientOptions()));
  player.Step();
  wire::Packet packet;
  Decode(hub.boxes[0].back().packet, packet);
  return packet.body.hello;
}

std::uint32_t TypeNumber(const Hub& hub, Transport::Peer peer, const TypeInfo& type) {
  wire::Packet packet;
  Decode(hub.boxes.at(peer).front().packet, packet);
  const std::vector<TypeId>& ids = packet.body.welcome.types;
  return static_cast<std::uint32_t>(std::find(ids.begin(), ids.end(), type.id) - ids.begin());
}

}  // namespace arena
