#include <algorithm>
#include <cmath>
#include <map>

#include "codes.h"
#include "roles.h"
#include "server/connection.h"
#include "warren/nesting.h"
#include "warren/network_server.h"

namespace warren {
namespace net {
namespace {

constexpr std::size_t kMostClients = 2000;
constexpr std::size_t kMostBufferTicks = 30;

Status CheckOptions(const NetworkServerOptions& options) {
  if (options.max_clients == 0 || options.max_clients > kMostClients) {
    return Error(Code::kBadOption, "max_clients must be from 1 to ", kMostClients);
  }
  if (options.max_packet_bytes == 0 || options.max_packet_bytes > Transport::kMaxPacketBytes) {
    return Error(Code::kBadOption, "max_packet_bytes must be from 1 to ",
                 Transport::kMaxPacketBytes);
  }
  if (!(options.max_events_per_second >= 1)) {
    return Error(Code::kBadOption, "max_events_per_second must be at least 1");
  }
  if (options.input_buffer_ticks > kMostBufferTicks) {
    return Error(Code::kBadOption, "input_buffer_ticks must be at most ", kMostBufferTicks);
  }
  return {};
}

}  // namespace

class Server {
 public:
  Server(World& world, NetworkServerOptions options, std::uint16_t port)
      : world_(world),
        options_(std::move(options)),
        transport_(*options_.transport),
        port_(port),
        session_(world),
        roles_(world, options_.has_player ? Roles::End::kServerWithPlayer : Roles::End::kServer),
        types_(world.GetSchema()),
        ownership_(world),
        controls_(world, types_),
        shadow_(world, types_),
        landmarks_(world),
        watch_(world, {.before_update = [this](float /*dt*/) { BeginTick(); },
                       .after_systems = [this] { ownership_.Settle(); }}) {
    session_.Publish(0, 0);
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  ~Server() {
    for (auto& [peer, connection] : connections_) {
      Drop(connection, Because(LeaveReason::kServerStopped));
    }
    transport_.Flush();
  }

  void Receive(NetworkServer& api) {
    session_.Run("NetworkServer::Receive", [&] { Poll(api); });
  }
  void Send() {
    session_.Run("NetworkServer::Send", [&] { SendFrames(); });
  }

  Status SetView(ClientId client, std::vector<Entity> subtrees) {
    Result<Connection*> connection = Find(client);
    if (connection) (*connection)->View().Choose(std::move(subtrees));
    return connection;
  }

  Status SetFocus(ClientId client, Entity focus, float radius) {
    if (!(radius >= 0) || !std::isfinite(radius)) {
      return Error(Code::kBadOption, "SetFocus needs a finite radius of 0 or more");
    }
    Result<Connection*> connection = Find(client);
    if (connection) (*connection)->View().Focus(focus, radius);
    return connection;
  }

  Status Kick(ClientId client, std::string_view message) {
    Result<Connection*> connection = Find(client);
    Departure departure = Because(LeaveReason::kKicked);
    if (!message.empty()) departure.message = message;
    if (connection) Drop(**connection, std::move(departure));
    return connection;
  }

  std::uint16_t Port() const { return port_; }

  std::vector<ClientId> Clients() const {
    std::vector<ClientId> ids;
    ids.reserve(clients_.size());
    for (const auto& [id, connection] : clients_) ids.push_back(id);
    return ids;
  }

  std::string PlayerOf(ClientId client) const { return ownership_.PlayerOf(client); }

  std::vector<Entity> EntitiesOf(ClientId client) {
    if (MayChangeStructure(world_)) ownership_.Settle();
    return ownership_.EntitiesOf(client);
  }

  std::uint64_t Tick() const { return tick_; }
  NetworkId IdOf(Entity entity) const { return shadow_.IdOf(entity); }

  Entity EntityOf(NetworkId id) const {
    const Slot slot = shadow_.SlotOf(id);
    return slot != kNoSlot && world_.Exists(shadow_.EntityAt(slot)) ? shadow_.EntityAt(slot)
                                                                    : Entity();
  }

 private:
  void Poll(NetworkServer& api) {
    session_.Publish(0, 0);
    const double now = transport_.Now();
    const double elapsed = now - std::exchange(last_receive_, now);
    for (auto& [peer, connection] : connections_) connection.Wait(elapsed);
    AnnounceDepartures(api);
    for (int polls = 0; polls < kMostPollsPerReceive; ++polls) {
      const std::optional<Transport::Event> event = transport_.Poll();
      if (!event) break;
      Handle(api, *event, now);
      AnnounceDepartures(api);
    }
    for (auto& [peer, connection] : connections_) {
      if (connection.HasTimedOut()) Drop(connection, Because(LeaveReason::kTimedOut));
    }
    AnnounceDepartures(api);
    ownership_.Settle();
    // A server that only listens is still there.
    if (now - last_send_ < kHeartbeatSeconds) return;
    for (const auto& [id, connection] : clients_) connection->Beat(stamp_, now);
    transport_.Flush();
  }

  void Handle(NetworkServer& api, const Transport::Event& event, double now) {
    if (event.kind == Transport::Event::Kind::kOpened) {
      connections_.try_emplace(event.peer, parts_, event.peer);
      return;
    }
    const auto found = connections_.find(event.peer);
    if (found == connections_.end()) return;
    Connection& from = found->second;
    bool wants_in = false;
    if (event.kind == Transport::Event::Kind::kClosed) {
      const auto wrong_key = static_cast<std::uint32_t>(LeaveReason::kWrongKey);
      Departure gone = Because(event.code == 0 ? LeaveReason::kTimedOut : LeaveReason::kLeft);
      if (event.code == wrong_key) gone.message += ", since it wanted another server key";
      Drop(from, std::move(gone));
    } else if (Fault fault = from.Read(event.packet, now, wants_in)) {
      Drop(from, std::move(*fault));
    } else if (wants_in) {
      Admit(api, from, now);
    }
  }

  void Admit(NetworkServer& api, Connection& from, double now) {
    // A player whose link has failed comes back before the server knows that they have gone.
    const std::string player = from.Player();
    if (const auto earlier = clients_.find(ownership_.NumberOf(player));
        earlier != clients_.end()) {
      Drop(*earlier->second, {LeaveReason::kKicked, "the same player has joined again"});
      AnnounceDepartures(api);
    }
    ownership_.Settle();
    const ClientId id = clients_.size() < options_.max_clients ? ownership_.Admit(player) : 0;
    if (id == 0) return Drop(from, Because(LeaveReason::kServerFull));
    from.Welcome(id, now);
    clients_.emplace(id, &from);
    if (options_.on_join) options_.on_join(api, id);
  }

  void Drop(Connection& connection, Departure departure) {
    if (connection.Ended()) return;
    connection.Close(std::move(departure));
    clients_.erase(connection.Id());
    departed_.push_back(connection.Peer());
  }

  void AnnounceDepartures(NetworkServer& api) {
    while (!departed_.empty()) {
      const auto entry = connections_.extract(departed_.front());
      departed_.erase(departed_.begin());
      Connection& gone = entry.mapped();
      if (gone.Id() == 0 && options_.on_refuse) options_.on_refuse(*gone.Ended());
      if (gone.Id() != 0 && options_.on_leave) options_.on_leave(api, gone.Id(), *gone.Ended());
    }
  }

  void BeginTick() {
    ++tick_;
    ownership_.Settle();
    for (const auto& [id, connection] : clients_) connection->ApplyInputs();
    controls_.ReleaseOthers();
  }

  void SendFrames() {
    ownership_.Settle();
    const Delta& delta = shadow_.BeginFrame();
    const std::vector<OutgoingEvent> events = EncodeEvents();
    std::set<Slot> targets;
    for (const OutgoingEvent& event : events) targets.insert(event.target);
    shadow_.ReadLastValues(targets);
    landmarks_.Follow(shadow_, delta, std::ranges::any_of(clients_, [](const auto& client) {
                        return client.second->View().HasFocus();
                      }));
    stamp_ = {shadow_.Now(), tick_, world_.Time()};
    last_send_ = transport_.Now();
    for (auto& [peer, connection] : connections_) {
      if (connection.Id() == 0 || connection.Ended()) continue;
      if (Fault fault = connection.Send(stamp_, delta, events, last_send_)) {
        Drop(connection, std::move(*fault));
      }
    }
    shadow_.EndFrame();
    transport_.Flush();
  }

  std::vector<OutgoingEvent> EncodeEvents() {
    std::vector<OutgoingEvent> encoded;
    for (NetworkEvent& event : session_.TakeEvents()) {
      const std::optional<TypeIndex> type = types_.IndexOf(event.value.Type());
      if (!type || event.value.Type().kind != TypeKind::kEvent) {
        session_.ReportUnsendable(event.value.Type(), "none of the world's modules declares it");
        continue;
      }
      if (NestsTooDeep(event.value)) {
        session_.ReportUnsendable(event.value.Type(), "it " + Nesting::Fault());
        continue;
      }
      const bool broadcast = event.targets == kEveryone;
      Slot target = broadcast ? kRootSlot : shadow_.SlotOf(event.entity);
      // An entity that came and went between two frames leaves it to its ancestors.
      const bool from_below = target == kNoSlot;
      for (std::size_t i = 0; i < event.ancestors.size() && target == kNoSlot; ++i) {
        target = shadow_.SlotOf(event.ancestors[i]);
        event.targets = ON_ENTITY | ON_PARENTS;
      }
      if (target == kNoSlot) continue;  // No client has it.
      RemapReferences(event.value,
                      [&](Entity entity) { return AsReference(shadow_.IdOf(entity)); });
      AppendRecord(
          encoded.emplace_back(OutgoingEvent{target, event.client, {}, from_below}).record, kEvents,
          EventRecord(broadcast ? 0 : shadow_.IdAt(target), event.targets, *type, event.value));
    }
    return encoded;
  }

  Result<Connection*> Find(ClientId client) const {
    const auto found = clients_.find(client);
    if (found != clients_.end()) return found->second;
    return Error(Code::kUnknownClient, "the server has no client ", client,
                 "; it has left, or has yet to join");
  }

  World& world_;
  NetworkServerOptions options_;
  Transport& transport_;
  std::uint16_t port_;
  Session session_;
  Roles roles_;
  TypeTable types_;
  Ownership ownership_;
  Controls controls_;
  Shadow shadow_;
  Landmarks landmarks_;
  const ServerParts parts_ = {world_,     options_,  transport_, session_,  types_,
                              ownership_, controls_, shadow_,    landmarks_};
  std::map<Transport::Peer, Connection> connections_;
  std::map<ClientId, Connection*> clients_;
  std::vector<Transport::Peer> departed_;
  std::uint64_t tick_ = 0;
  /// Of the last frame.
  wire::Stamp stamp_;
  double last_receive_ = transport_.Now();
  double last_send_ = last_receive_;
  WorldWatch watch_;
};

}  // namespace net

struct NetworkServer::State : net::Server {
  using Server::Server;
};

Result<NetworkServer> NetworkServer::Listen(World& world, NetworkServerOptions options) {
  Status status = net::Session::Check(world, "NetworkServer::Listen", options.timeout_seconds);
  status.Add(net::CheckOptions(options));
  if (!status) return status;
  if (!options.transport) options.transport = MakeEnetTransport(options.timeout_seconds);
  // The spare connections are for those that are joining, leaving or being told that it is full.
  const Result<std::uint16_t> port =
      options.transport->Listen(options.address, 2 * options.max_clients + 8);
  if (!port) return Status(port);
  return NetworkServer(std::make_unique<State>(world, std::move(options), *port));
}

NetworkServer::NetworkServer(std::unique_ptr<State> state) : state_(std::move(state)) {}
NetworkServer::NetworkServer(NetworkServer&& other) noexcept = default;
NetworkServer& NetworkServer::operator=(NetworkServer&& other) noexcept = default;
NetworkServer::~NetworkServer() = default;

void NetworkServer::Receive() { state_->Receive(*this); }
void NetworkServer::Send() { state_->Send(); }
Status NetworkServer::SetView(ClientId client, std::vector<Entity> subtrees) {
  return state_->SetView(client, std::move(subtrees));
}
Status NetworkServer::SetFocus(ClientId client, Entity focus, float radius) {
  return state_->SetFocus(client, focus, radius);
}
Status NetworkServer::Kick(ClientId client, std::string_view message) {
  return state_->Kick(client, message);
}
std::uint16_t NetworkServer::Port() const { return state_->Port(); }
std::vector<ClientId> NetworkServer::Clients() const { return state_->Clients(); }
std::string NetworkServer::PlayerOf(ClientId client) const { return state_->PlayerOf(client); }
std::vector<Entity> NetworkServer::EntitiesOf(ClientId client) const {
  return state_->EntitiesOf(client);
}
std::uint64_t NetworkServer::Tick() const { return state_->Tick(); }
NetworkId NetworkServer::IdOf(Entity entity) const { return state_->IdOf(entity); }
Entity NetworkServer::EntityOf(NetworkId id) const { return state_->EntityOf(id); }

}  // namespace warren
