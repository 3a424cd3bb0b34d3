#include "client/mirror.h"
#include "codes.h"
#include "session.h"
#include "warren/network_client.h"

namespace warren {
namespace net {

class Client {
 public:
  Client(World& world, NetworkClientOptions options, Transport::Peer server)
      : world_(world),
        options_(std::move(options)),
        transport_(*options_.transport),
        server_(server),
        session_(world) {}
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { Leave(); }

  void Receive() {
    session_.Run("NetworkClient::Receive", [&] { Poll(); });
  }
  void Send() {
    session_.Run("NetworkClient::Send", [&] { SendEvents(); });
  }
  void Leave() { End(Because(LeaveReason::kLeft)); }

  ClientId Id() const { return joined_ ? id_ : 0; }
  const std::optional<Departure>& Ended() const { return ended_; }
  NetworkId IdOf(Entity entity) const { return mirror_ ? mirror_->IdOf(entity) : 0; }
  Entity EntityOf(NetworkId id) const { return mirror_ ? mirror_->EntityOf(id) : Entity(); }

 private:
  void Poll() {
    if (joined_) session_.Publish(id_, 0);
    if (mirror_) mirror_->Prepare();
    for (int polls = 0; polls < kMostPollsPerReceive; ++polls) {
      const std::optional<Transport::Event> event = transport_.Poll();
      if (!event) break;
      if (ended_ || event->peer != server_) continue;
      if (Fault fault = Handle(*event)) End(std::move(*fault));
    }
    if (greeted_ && !mirror_ && SecondsSince(*greeted_) > options_.timeout_seconds) {
      End(Because(LeaveReason::kTimedOut));
    }
  }

  Fault Handle(const Transport::Event& event) {
    if (event.kind == Transport::Event::Kind::kPacket) return Read(event.packet);
    if (event.kind == Transport::Event::Kind::kClosed) {
      return Because(event.code <= wire::Reason_TOO_SLOW ? static_cast<LeaveReason>(event.code)
                                                         : LeaveReason::kKicked);
    }
    wire::Hello hello;
    hello.version = kVersion;
    hello.token = options_.join_token;
    hello.types = TypeTable(world_.GetSchema()).Digests();
    transport_.Send(server_, PacketOf(kHello, hello));
    greeted_ = Clock::now();
    return {};
  }

  Fault Read(std::string_view bytes) {
    wire::Packet packet;
    if (Fault fault = MalformedUnless(Decode(bytes, packet))) return fault;
    if (packet.which_body == kGoodbye) {
      const wire::Goodbye& goodbye = packet.body.goodbye;
      Departure departure = Because(static_cast<LeaveReason>(goodbye.reason));
      if (!goodbye.message.empty()) departure.message = Printable(goodbye.message);
      return departure;
    }
    if (packet.which_body != (mirror_ ? kFramePart : kWelcome)) {
      return Malformed("a packet is not of the kind that was due");
    }
    return mirror_ ? Read(packet.body.frame_part) : Read(packet.body.welcome);
  }

  Fault Read(const wire::Welcome& welcome) {
    std::optional<TypeTable> types = TypeTable::Adopt(world_.GetSchema(), welcome.types);
    if (welcome.client == 0 || !types)
      return Malformed("the welcome has no client id or bad types");
    id_ = welcome.client;
    max_packet_bytes_ = std::min<std::size_t>(welcome.max_packet_bytes, Transport::kMaxPacketBytes);
    mirror_.emplace(world_, std::move(*types));
    return {};
  }

  Fault Read(const wire::FramePart& part) {
    if (frame_.size() + part.data.size() > options_.max_frame_bytes) {
      return Departure{LeaveReason::kOversized, "a frame is over the " +
                                                    std::to_string(options_.max_frame_bytes) +
                                                    " bytes of max_frame_bytes"};
    }
    frame_ += part.data;
    if (part.more) return {};
    StagedFrame staged;
    if (Fault fault = StageFrame(std::exchange(frame_, {}), mirror_->State(), mirror_->Types(),
                                 options_.max_entities, staged)) {
      return fault;
    }
    joined_ = true;
    HeldExceptions exceptions(world_);
    exceptions.Hold([&] { session_.Publish(id_, 0); });
    mirror_->Apply(std::move(staged), exceptions);
    exceptions.Rethrow();
    return {};
  }

  void SendEvents() {
    if (!joined_ && !ended_) return;
    for (NetworkEvent& event : session_.TakeEvents()) {
      if (!ended_) SendEvent(event);
    }
    transport_.Flush();
  }

  /// Refuses what the server would drop this client for.
  void SendEvent(NetworkEvent& event) {
    const TypeInfo& type = event.value.Type();
    const auto refuse = [&](std::string_view why) { session_.ReportUnsendable(type, why); };
    const std::optional<TypeIndex> index = mirror_->Types().IndexOf(type);
    if (!type.from_client) return refuse("it needs the option from_client");
    if (!index) return refuse("the server does not have it");
    const NetworkId target = mirror_->IdOf(event.entity);
    if (event.targets != kEveryone && target == 0) {
      if (world_.Exists(event.entity)) refuse("its entity is not one of the server's");
      return;
    }
    RemapReferences(event.value, [&](Entity entity) { return AsReference(mirror_->IdOf(entity)); });
    const wire::Event record = EventRecord(target, event.targets, *index, event.value);
    Value arrived(type);
    if (const Fault fault = ApplyReceived(record.value, arrived, {.check_range = true})) {
      return refuse(fault->message);
    }
    const std::string packet = PacketOf(kEvent, record);
    if (packet.size() > max_packet_bytes_)
      return refuse("it is over the server's max_packet_bytes");
    transport_.Send(server_, packet);
  }

  void End(Departure departure) {
    if (ended_) return;
    ended_ = std::move(departure);
    frame_ = std::string();
    SayGoodbye(transport_, server_, *ended_);
    transport_.Flush();
  }

  World& world_;
  NetworkClientOptions options_;
  Transport& transport_;
  Transport::Peer server_;
  Session session_;
  std::optional<Clock::time_point> greeted_;
  /// These three come with the welcome.
  std::optional<Mirror> mirror_;
  ClientId id_ = 0;
  std::size_t max_packet_bytes_ = 0;
  bool joined_ = false;
  std::optional<Departure> ended_;
  /// The parts that have arrived so far.
  std::string frame_;
};

}  // namespace net

struct NetworkClient::State : net::Client {
  using Client::Client;
};

Result<NetworkClient> NetworkClient::Connect(World& world, NetworkClientOptions options) {
  const Status status =
      net::Session::Check(world, "NetworkClient::Connect", options.timeout_seconds);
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
NetworkId NetworkClient::IdOf(Entity entity) const { return state_->IdOf(entity); }
Entity NetworkClient::EntityOf(NetworkId id) const { return state_->EntityOf(id); }

}  // namespace warren
