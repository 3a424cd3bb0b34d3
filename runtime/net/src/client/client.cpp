#include "client/stay.h"
#include "codes.h"
#include "wire/keys.h"

namespace warren {
namespace net {
namespace {

Status CheckOptions(const NetworkClientOptions& options) {
  if (!(options.interpolation_seconds >= 0 && options.interpolation_seconds <= 1)) {
    return Error(Code::kBadOption, "interpolation_seconds must be from 0 to 1");
  }
  if (!(options.snap_distance >= 0))
    return Error(Code::kBadOption, "snap_distance must be 0 or more");
  if (!options.server_key.empty() && !KeyFromHex(options.server_key)) {
    return Error(Code::kBadKey,
                 "server_key must be 64 hexadecimal digits; give what NetworkKey::Public returned");
  }
  return {};
}

}  // namespace

class Client {
 public:
  Client(World& world, NetworkClientOptions options, Transport::Peer server)
      : world_(world),
        options_(std::move(options)),
        transport_(*options_.transport),
        server_(server),
        channel_(transport_, server, Channel::Role::kClient, options_.key,
                 KeyFromHex(options_.server_key).value_or("")),
        session_(world),
        roles_(world, Roles::End::kClient),
        clock_(options_.interpolation_seconds),
        smoother_(world, clock_, options_.snap_distance) {}
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() {
    Leave();
    smoother_.Detach();
    if (world_.Has<NetworkPredicted>(world_.Root())) world_.Remove<NetworkPredicted>(world_.Root());
  }

  void Receive() {
    session_.Run("NetworkClient::Receive", [&] { Poll(); });
  }
  void Send() {
    session_.Run("NetworkClient::Send", [&] { SendAll(); });
  }
  void Leave() { End(Because(LeaveReason::kLeft)); }

  ClientId Id() const { return stay_ ? stay_->Id() : 0; }
  const std::optional<Departure>& Ended() const { return ended_; }
  NetworkStatus GetStatus() const {
    return {clock_.Tick(), clock_.Time(), clock_.DrawnTime(), stay_ ? stay_->RoundTrip() : 0,
            stay_ ? stay_->Corrections() : 0};
  }
  const NetworkSmoothing& Smoothing() const { return smoother_; }
  NetworkId IdOf(Entity entity) const { return stay_ ? stay_->GetMirror().IdOf(entity) : 0; }
  Entity EntityOf(NetworkId id) const { return stay_ ? stay_->GetMirror().EntityOf(id) : Entity(); }

 private:
  void Poll() {
    const double now = transport_.Now();
    silent_seconds_ += Attentive(now - std::exchange(last_receive_, now), options_.timeout_seconds);
    HeldExceptions exceptions(world_);
    if (stay_) exceptions.Hold([&] { stay_->BeginReceiving(); });
    // A client that only listens, or seldom sends, must still answer.
    const bool overdue = stay_ && (stay_->HasNews() || now - last_report_ >= kHeartbeatSeconds);
    for (int polls = 0; polls < kMostPollsPerReceive; ++polls) {
      const std::optional<Transport::Event> event = transport_.Poll();
      if (!event) break;
      if (ended_ || event->peer != server_) continue;
      if (Fault fault = Handle(*event, exceptions)) End(std::move(*fault));
    }
    if (silent_seconds_ > options_.timeout_seconds) End(Because(LeaveReason::kTimedOut));
    if (overdue && !ended_) {
      Report();
      transport_.Flush();
    }
    if (stay_) exceptions.Hold([&] { stay_->EndReceiving(); });
    exceptions.Rethrow();
  }

  Fault Handle(const Transport::Event& event, HeldExceptions& exceptions) {
    if (event.kind == Transport::Event::Kind::kClosed) {
      return Because(event.code <= wire::Reason_WRONG_KEY ? static_cast<LeaveReason>(event.code)
                                                          : LeaveReason::kKicked);
    }
    if (event.kind == Transport::Event::Kind::kOpened) {
      channel_.Greet();
      silent_seconds_ = 0;
      return {};
    }
    const bool was_open = channel_.IsOpen();
    std::optional<std::string> packet;
    if (Fault fault = channel_.Receive(event.packet, packet)) return fault;
    if (channel_.IsOpen() && !was_open) {
      wire::Join join;
      join.token = options_.join_token;
      join.types = TypeTable(world_.GetSchema()).Digests();
      channel_.Send(PacketOf(kJoin, join));
    }
    return packet ? Read(*packet, exceptions) : Fault();
  }

  Fault Read(std::string_view bytes, HeldExceptions& exceptions) {
    wire::Packet packet;
    if (Fault fault = MalformedUnless(Decode(bytes, packet))) return fault;
    if (packet.which_body == kGoodbye) {
      const wire::Goodbye& goodbye = packet.body.goodbye;
      Departure departure = Because(static_cast<LeaveReason>(goodbye.reason));
      if (!goodbye.message.empty()) departure.message = Printable(goodbye.message);
      return departure;
    }
    silent_seconds_ = 0;
    // Values may overtake the welcome, and then count as lost.
    if (packet.which_body == kValues)
      return stay_ ? stay_->Read(packet.body.values, exceptions) : Fault();
    if (packet.which_body != (stay_ ? kFramePart : kWelcome)) {
      return Malformed("a packet is not of the kind that was due");
    }
    return stay_ ? stay_->Read(packet.body.frame_part, exceptions) : Read(packet.body.welcome);
  }

  Fault Read(const wire::Welcome& welcome) {
    std::optional<TypeTable> types = TypeTable::Adopt(world_.GetSchema(), welcome.types);
    if (welcome.client == 0 || !types)
      return Malformed("the welcome has no client id or bad types");
    stay_.emplace(ClientParts{world_, options_, session_, roles_, clock_, smoother_}, welcome,
                  std::move(*types));
    return {};
  }

  void SendAll() {
    if (Id() != 0 || ended_) {
      for (NetworkEvent& event : session_.TakeEvents()) {
        if (!ended_) SendEvent(event);
      }
    }
    if (stay_ && !ended_ && (stay_->HasNews() || stay_->HasInputs())) Report();
    transport_.Flush();
  }

  void Report() {
    last_report_ = transport_.Now();
    channel_.SendUnreliable(PacketOf(kReport, stay_->MakeReport()));
  }

  /// Refuses what the server would drop this client for.
  void SendEvent(NetworkEvent& event) {
    const Mirror& mirror = stay_->GetMirror();
    const TypeInfo& type = event.value.Type();
    const auto refuse = [&](std::string_view why) { session_.ReportUnsendable(type, why); };
    const std::optional<TypeIndex> index = mirror.Types().IndexOf(type);
    if (!type.from_client) return refuse("it needs the option from_client");
    if (!index) return refuse("the server does not have it");
    const NetworkId target = mirror.IdOf(event.entity);
    if (event.targets != kEveryone && target == 0) {
      if (world_.Exists(event.entity)) refuse("its entity is not one of the server's");
      return;
    }
    RemapReferences(event.value, [&](Entity entity) { return AsReference(mirror.IdOf(entity)); });
    const wire::Event record = EventRecord(target, event.targets, *index, event.value);
    Value arrived(type);
    if (const Fault fault = ApplyReceived(record.value, arrived, {.check_range = true})) {
      return refuse(fault->message);
    }
    const std::string packet = PacketOf(kEvent, record);
    if (packet.size() > stay_->MaxPacketBytes())
      return refuse("it is over the server's max_packet_bytes");
    channel_.Send(packet);
  }

  void End(Departure departure) {
    if (ended_) return;
    ended_ = std::move(departure);
    if (stay_) stay_->End();
    channel_.Close(*ended_);
    transport_.Flush();
  }

  World& world_;
  NetworkClientOptions options_;
  Transport& transport_;
  Transport::Peer server_;
  Channel channel_;
  Session session_;
  Roles roles_;
  ServerClock clock_;
  Smoother smoother_;
  std::optional<Stay> stay_;
  std::optional<Departure> ended_;
  double last_receive_ = transport_.Now();
  double last_report_ = last_receive_;
  /// Since the server was last heard from.
  double silent_seconds_ = 0;
};

}  // namespace net

struct NetworkClient::State : net::Client {
  using Client::Client;
};

Result<NetworkClient> NetworkClient::Connect(World& world, NetworkClientOptions options) {
  Status status = net::Session::Check(world, "NetworkClient::Connect", options.timeout_seconds);
  status.Add(net::CheckOptions(options));
  if (!status) return status;
  if (!options.transport) options.transport = MakeEnetTransport(options.timeout_seconds);
  const Result<Transport::Peer> server = options.transport->Connect(options.address);
  if (!server) return Status(server);
  return NetworkClient(std::make_unique<State>(world, std::move(options), *server));
}

NetworkClient::NetworkClient(std::unique_ptr<State> state) : state_(std::move(state)) {}
NetworkClient::NetworkClient(NetworkClient&& other) noexcept = default;
NetworkClient& NetworkClient::operator=(NetworkClient&& other) noexcept = default;
NetworkClient::~NetworkClient() = default;

void NetworkClient::Receive() { state_->Receive(); }
void NetworkClient::Send() { state_->Send(); }
void NetworkClient::Leave() { state_->Leave(); }
ClientId NetworkClient::Id() const { return state_->Id(); }
const std::optional<Departure>& NetworkClient::Ended() const { return state_->Ended(); }
NetworkStatus NetworkClient::GetStatus() const { return state_->GetStatus(); }
const NetworkSmoothing& NetworkClient::Smoothing() const { return state_->Smoothing(); }
NetworkId NetworkClient::IdOf(Entity entity) const { return state_->IdOf(entity); }
Entity NetworkClient::EntityOf(NetworkId id) const { return state_->EntityOf(id); }

}  // namespace warren
