#include <algorithm>
#include <map>

#include "codes.h"
#include "server/client_view.h"
#include "server/ownership.h"
#include "session.h"
#include "warren/nesting.h"
#include "warren/network_server.h"

namespace warren {
namespace net {
namespace {

constexpr std::size_t kMostClients = 2000;
constexpr std::size_t kFramePartBytes = Transport::kMaxPacketBytes / 16;

/// Takes the same time wherever the two differ.
bool SameToken(std::string_view given, std::string_view wanted) {
  std::size_t difference = given.size() ^ wanted.size();
  for (std::size_t i = 0; i < given.size(); ++i) {
    difference |= static_cast<unsigned char>(given[i] ^ wanted[i % wanted.size()]);
  }
  return difference == 0;
}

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
  return {};
}

struct Connection {
  Transport::Peer peer;
  ClientView view;
  /// How many more events it may send.
  double allowance;
  Clock::time_point opened = Clock::now();
  /// 0 until it has joined.
  ClientId id = 0;
  /// Set when it ends. It is kept until the game has been told.
  Fault departure = {};
  bool has_first_frame = false;
  bool warned_of_ownership = false;
  /// Since its backlog was last within the limit.
  std::size_t largest_frame = 0;
};

}  // namespace

class Server {
 public:
  Server(World& world, NetworkServerOptions options, std::uint16_t port)
      : world_(world),
        options_(std::move(options)),
        transport_(*options_.transport),
        port_(port),
        session_(world),
        types_(world.GetSchema()),
        shadow_(world, types_),
        ownership_(world) {
    session_.Publish(0, 0);
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  ~Server() {
    for (const auto& [peer, connection] : connections_) {
      SayGoodbye(transport_, peer, Because(LeaveReason::kServerStopped));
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
    if (connection) (*connection)->view.Choose(std::move(subtrees));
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

  NetworkId IdOf(Entity entity) const { return shadow_.IdOf(entity); }

  Entity EntityOf(NetworkId id) const {
    const Slot slot = shadow_.SlotOf(id);
    return slot != kNoSlot && world_.Exists(shadow_.EntityAt(slot)) ? shadow_.EntityAt(slot)
                                                                    : Entity();
  }

 private:
  void Poll(NetworkServer& api) {
    session_.Publish(0, 0);
    // Time in which the server was not listening is not held against a client.
    const double rate = options_.max_events_per_second;
    const double earned = rate * SecondsSince(std::exchange(last_receive_, Clock::now()));
    for (auto& [peer, connection] : connections_) {
      connection.allowance = std::min(connection.allowance, rate) + earned;
    }
    AnnounceDepartures(api);
    for (int polls = 0; polls < kMostPollsPerReceive; ++polls) {
      const std::optional<Transport::Event> event = transport_.Poll();
      if (!event) break;
      Handle(api, *event);
      AnnounceDepartures(api);
    }
    for (auto& [peer, connection] : connections_) {
      if (connection.id == 0 && SecondsSince(connection.opened) > options_.timeout_seconds) {
        Drop(connection, Because(LeaveReason::kTimedOut));
      }
    }
    AnnounceDepartures(api);
  }

  void Handle(NetworkServer& api, const Transport::Event& event) {
    if (event.kind == Transport::Event::Kind::kOpened) {
      connections_.emplace(
          event.peer, Connection{event.peer, ClientView(world_), options_.max_events_per_second});
      return;
    }
    const auto found = connections_.find(event.peer);
    if (found == connections_.end()) return;
    if (event.kind == Transport::Event::Kind::kClosed) {
      Drop(found->second, Because(event.code == 0 ? LeaveReason::kTimedOut : LeaveReason::kLeft));
    } else if (Fault fault = Read(api, found->second, event.packet)) {
      Drop(found->second, std::move(*fault));
    }
  }

  Fault Read(NetworkServer& api, Connection& from, std::string_view bytes) {
    if (bytes.size() > options_.max_packet_bytes) {
      return Departure{LeaveReason::kOversized,
                       "a packet of " + std::to_string(bytes.size()) + " bytes is over the " +
                           std::to_string(options_.max_packet_bytes) + " of max_packet_bytes"};
    }
    wire::Packet packet;
    if (Fault fault = MalformedUnless(Decode(bytes, packet))) return fault;
    if (packet.which_body == kGoodbye) {
      // A client's word is no reason to the game, but it is worth a place in the log.
      Departure left = Because(LeaveReason::kLeft);
      const wire::Goodbye& goodbye = packet.body.goodbye;
      if (goodbye.reason != wire::Reason_LEFT)
        left.message += ", saying: " + Printable(goodbye.message);
      return left;
    }
    if (packet.which_body != (from.id == 0 ? kHello : kEvent)) {
      return Malformed("a packet is not of the kind that was due");
    }
    if (from.id == 0) return Admit(api, from, packet.body.hello);
    if (--from.allowance < 0) return Because(LeaveReason::kTooFrequent);
    return Deliver(from, packet.body.event);
  }

  Fault Admit(NetworkServer& api, Connection& from, const wire::Hello& hello) {
    if (hello.version != kVersion) {
      return Departure{LeaveReason::kWrongVersion,
                       "the server speaks version " + std::to_string(kVersion) +
                           " of the protocol, and the client " + std::to_string(hello.version)};
    }
    if (!options_.join_token.empty() && !SameToken(hello.token, options_.join_token)) {
      return Because(LeaveReason::kWrongToken);
    }
    if (Fault fault = types_.Compare(hello.types)) return fault;
    if (clients_.size() == options_.max_clients || last_client_ == UINT32_MAX) {
      return Because(LeaveReason::kServerFull);
    }
    wire::Welcome welcome;
    welcome.client = from.id = ++last_client_;
    welcome.max_packet_bytes = static_cast<std::uint32_t>(options_.max_packet_bytes);
    for (TypeIndex i = 0; i < types_.Size(); ++i) welcome.types.push_back(types_.At(i)->id);
    transport_.Send(from.peer, PacketOf(kWelcome, welcome));
    clients_.emplace(from.id, &from);
    if (options_.on_join) options_.on_join(api, from.id);
    return {};
  }

  Fault Deliver(Connection& from, const wire::Event& event) {
    const TypeInfo* type = types_.At(event.type);
    const std::optional<std::uint32_t> targets = TargetsOf(event);
    if (type == nullptr || !targets) return Malformed("an event has no such type or targets");
    if (!type->from_client) {
      return Departure{LeaveReason::kForbidden,
                       std::string(type->full_name) + " is not a from_client event"};
    }
    Value value(*type);
    if (Fault fault = ApplyReceived(event.value, value, {.check_range = true})) return fault;
    const auto seen = [&](Entity reference) {
      const Slot slot = shadow_.SlotOf(reference.Bits());
      return from.view.Sees(slot) ? shadow_.EntityAt(slot) : Entity();
    };
    // One that awaits a lasting name would come to mean an entity that the client may not see.
    ForEachReference(value, [&](const FieldInfo& /*field*/, Entity& reference) {
      reference = reference ? seen(reference) : Entity();
    });

    // An honest client can be a moment late to learn that an entity is gone, or is another's.
    const Entity target = seen(AsReference(event.entity));
    if (*targets != kEveryone && !MayAddress(from, target, *type)) return {};
    session_.Publish(0, from.id);
    for (const Entity receiver : ownership_.Receivers(from.id, target, *targets)) {
      world_.SendNow(receiver, value);
    }
    session_.Publish(0, 0);
    return {};
  }

  bool MayAddress(Connection& from, Entity target, const TypeInfo& event) {
    if (!world_.Exists(target)) return false;
    if (ownership_.OwnerOf(target) == from.id) return true;
    if (!std::exchange(from.warned_of_ownership, true)) {
      world_.Report(AsWarning(Error(Code::kNotOwner, "client ", from.id, " sent ", event.full_name,
                                    " to an entity that it does not own; such events "
                                    "are dropped, and only its first is reported")));
    }
    return false;
  }

  void Drop(Connection& connection, Departure departure) {
    if (connection.departure) return;
    SayGoodbye(transport_, connection.peer, departure);
    connection.departure = std::move(departure);
    clients_.erase(connection.id);
    departed_.push_back(connection.peer);
  }

  void AnnounceDepartures(NetworkServer& api) {
    while (!departed_.empty()) {
      const auto entry = connections_.extract(departed_.front());
      departed_.erase(departed_.begin());
      const Connection& gone = entry.mapped();
      if (gone.id == 0 && options_.on_refuse) options_.on_refuse(*gone.departure);
      if (gone.id != 0 && options_.on_leave) options_.on_leave(api, gone.id, *gone.departure);
    }
  }

  void SendFrames() {
    const Delta& delta = shadow_.BeginFrame();
    const std::vector<OutgoingEvent> events = EncodeEvents();
    std::string frame;
    for (auto& [peer, connection] : connections_) {
      if (connection.id == 0 || connection.departure || !KeepsUp(connection)) continue;
      frame.clear();
      connection.view.Write(shadow_, delta, events, connection.id, frame);
      if (!std::exchange(connection.has_first_frame, true) || !frame.empty()) {
        SendFrame(connection, frame);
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
      const Slot target = broadcast ? kRootSlot : shadow_.SlotOf(event.entity);
      if (target == kNoSlot) continue;  // No client has it.
      RemapReferences(event.value,
                      [&](Entity entity) { return AsReference(shadow_.IdOf(entity)); });
      AppendRecord(
          encoded.emplace_back(OutgoingEvent{target, event.client, {}}).record, kEvents,
          EventRecord(broadcast ? 0 : shadow_.IdAt(target), event.targets, *type, event.value));
    }
    return encoded;
  }

  /// One frame may be over the limit by itself, as the first of a large world is.
  bool KeepsUp(Connection& connection) {
    const std::size_t backlog = transport_.Backlog(connection.peer);
    if (backlog <= options_.max_backlog_bytes) {
      connection.largest_frame = 0;
    } else if (backlog - options_.max_backlog_bytes > connection.largest_frame) {
      Drop(connection, Because(LeaveReason::kTooSlow));
    }
    return !connection.departure;
  }

  void SendFrame(Connection& to, std::string_view frame) {
    const std::size_t before = transport_.Backlog(to.peer);
    wire::FramePart part;
    do {
      part.data = frame.substr(0, kFramePartBytes);
      frame.remove_prefix(part.data.size());
      part.more = !frame.empty();
      transport_.Send(to.peer, PacketOf(kFramePart, part));
    } while (part.more);
    const std::size_t after = std::max(before, transport_.Backlog(to.peer));
    to.largest_frame = std::max(to.largest_frame, after - before);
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
  TypeTable types_;
  Shadow shadow_;
  Ownership ownership_;
  std::map<Transport::Peer, Connection> connections_;
  std::map<ClientId, Connection*> clients_;
  std::vector<Transport::Peer> departed_;
  ClientId last_client_ = 0;
  Clock::time_point last_receive_ = Clock::now();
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
Status NetworkServer::Kick(ClientId client, std::string_view message) {
  return state_->Kick(client, message);
}
std::uint16_t NetworkServer::Port() const { return state_->Port(); }
std::vector<ClientId> NetworkServer::Clients() const { return state_->Clients(); }
NetworkId NetworkServer::IdOf(Entity entity) const { return state_->IdOf(entity); }
Entity NetworkServer::EntityOf(NetworkId id) const { return state_->EntityOf(id); }

}  // namespace warren
