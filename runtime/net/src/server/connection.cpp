#include "server/connection.h"

#include <algorithm>

#include "codes.h"
#include "wire/keys.h"

namespace warren::net {
namespace {

constexpr std::size_t kFramePartBytes = Transport::kMaxPacketBytes / 16;
/// More are ignored, as if they were lost.
constexpr double kReportsPerSecond = 1000;
constexpr double kReportsPerReceive = 4;
/// The handshake's own packets are allowed whatever `max_packet_bytes` is.
constexpr std::size_t kHandshakeBytes = 256;

}  // namespace

Connection::Connection(const ServerParts& server, Transport::Peer peer)
    : server_(server),
      peer_(peer),
      channel_(server.transport, peer, Channel::Role::kServer, server.options.key),
      view_(server.world),
      inputs_(server.options.input_buffer_ticks),
      events_allowed_(server.options.max_events_per_second),
      reports_allowed_(kReportsPerSecond) {}

void Connection::Wait(double elapsed) {
  // Time in which the server was not listening is not held against a client.
  const double rate = server_.options.max_events_per_second;
  outage_seconds_ = std::max(outage_seconds_ - elapsed, feed_ ? silent_seconds_ : 0);
  const double burst_seconds = outage_seconds_ > kHeartbeatSeconds * 2 ? 1 + outage_seconds_ : 1;
  events_allowed_ = std::min(events_allowed_, rate * burst_seconds) + rate * elapsed;
  reports_allowed_ = std::min(kReportsPerSecond,
                              reports_allowed_ + kReportsPerSecond * elapsed + kReportsPerReceive);
  silent_seconds_ += Attentive(elapsed, server_.options.timeout_seconds);
}

bool Connection::HasTimedOut() const { return silent_seconds_ > server_.options.timeout_seconds; }

Fault Connection::Read(std::string_view bytes, double now, bool& wants_in) {
  const std::size_t limit = server_.options.max_packet_bytes;
  const auto oversized = [&](std::size_t size) {
    return Departure{LeaveReason::kOversized, "a packet of " + std::to_string(size) +
                                                  " bytes is over the " + std::to_string(limit) +
                                                  " of max_packet_bytes"};
  };
  // What is not yet known to be the client's must not end its connection.
  if (bytes.size() > std::max(limit, kHandshakeBytes) + Channel::kOverheadBytes &&
      !channel_.IsOpen()) {
    return oversized(bytes.size());
  }
  if (channel_.IsClear()) greeted_ = now;
  std::optional<std::string> plain;
  if (Fault fault = channel_.Receive(bytes, plain); fault || !plain) return fault;
  if (plain->size() > limit) return oversized(plain->size());
  wire::Packet packet;
  if (Fault fault = MalformedUnless(Decode(*plain, packet))) return fault;
  if (packet.which_body == kGoodbye) {
    // A client's word is no reason to the game, but it is worth a place in the log.
    Departure left = Because(LeaveReason::kLeft);
    const wire::Goodbye& goodbye = packet.body.goodbye;
    if (goodbye.reason != wire::Reason_LEFT)
      left.message += ", saying: " + Printable(goodbye.message);
    return left;
  }
  if (!feed_ && packet.which_body == kJoin) {
    Fault fault = Check(packet.body.join);
    wants_in = !fault;
    return fault;
  }
  if (!feed_ || (packet.which_body != kEvent && packet.which_body != kReport)) {
    return Malformed("a packet is not of the kind that was due");
  }
  silent_seconds_ = 0;
  if (packet.which_body == kEvent) {
    return --events_allowed_ < 0 ? Because(LeaveReason::kTooFrequent) : Deliver(packet.body.event);
  }
  if (reports_allowed_ < 1) return {};
  --reports_allowed_;
  if (Fault fault = feed_->Read(packet.body.report, now)) return fault;
  return inputs_.Read(packet.body.report, server_.types);
}

Fault Connection::Check(const wire::Join& join) const {
  const std::string& token = server_.options.join_token;
  if (!token.empty() && !SameSecret(join.token, token)) return Because(LeaveReason::kWrongToken);
  return server_.types.Compare(join.types);
}

void Connection::Welcome(ClientId id, double now) {
  feed_.emplace(server_.shadow, id, LinkGauge(now - greeted_, now));
  silent_seconds_ = 0;
  wire::Welcome welcome;
  welcome.client = id;
  welcome.max_packet_bytes = static_cast<std::uint32_t>(server_.options.max_packet_bytes);
  for (TypeIndex i = 0; i < server_.types.Size(); ++i) {
    welcome.types.push_back(server_.types.At(i)->id);
  }
  channel_.Send(PacketOf(kWelcome, welcome));
}

void Connection::Close(Departure departure) {
  channel_.Close(departure);
  ended_ = std::move(departure);
}

Entity Connection::Seen(NetworkId id) const {
  const Slot slot = server_.shadow.SlotOf(id);
  return view_.Sees(slot) ? server_.shadow.EntityAt(slot) : Entity();
}

void Connection::Localize(Value& value) const {
  // One that awaits a lasting name would come to mean an entity that the client may not see.
  ForEachReference(value, [&](const FieldInfo& /*field*/, Entity& reference) {
    reference = reference ? Seen(reference.Bits()) : Entity();
  });
}

Fault Connection::Deliver(const wire::Event& event) {
  const TypeInfo* type = server_.types.At(event.type);
  const std::optional<std::uint32_t> targets = TargetsOf(event);
  if (type == nullptr || !targets) return Malformed("an event has no such type or targets");
  if (!type->from_client) {
    return Departure{LeaveReason::kForbidden,
                     std::string(type->full_name) + " is not a from_client event"};
  }
  Value value(*type);
  if (Fault fault = ApplyReceived(event.value, value, {.check_range = true})) return fault;
  Localize(value);

  // An honest client can be a moment late to learn that an entity is gone, or is another's.
  server_.ownership.Settle();
  const Entity target = Seen(event.entity);
  if (*targets != kEveryone && !MayAddress(target, *type)) return {};
  server_.session.Publish(0, Id());
  for (const Entity receiver : server_.ownership.Receivers(Id(), target, *targets)) {
    server_.world.SendNow(receiver, value);
  }
  server_.session.Publish(0, 0);
  return {};
}

bool Connection::MayAddress(Entity target, const TypeInfo& event) {
  if (!server_.world.Exists(target)) return false;
  if (OwnerOf(server_.world, target) == Id()) return true;
  if (!std::exchange(warned_of_ownership_, true)) {
    server_.world.Report(
        AsWarning(Error(Code::kNotOwner, "client ", Id(), " sent ", event.full_name,
                        " to an entity that it does not own; such events "
                        "are dropped, and only its first is reported")));
  }
  return false;
}

void Connection::ApplyInputs() {
  for (const InputQueue::Input& input : inputs_.Next()) {
    const Entity entity = Seen(input.entity);
    if (!server_.world.Exists(entity) || OwnerOf(server_.world, entity) != Id()) continue;
    Value value = input.value;
    Localize(value);
    server_.controls.Hold(entity, value);
  }
}

wire::Values Connection::Heading(const wire::Stamp& stamp) const {
  wire::Values heading;
  heading.stamp = stamp;
  heading.input_received = inputs_.Received();
  heading.input_applied = inputs_.Applied();
  return heading;
}

Fault Connection::Send(const wire::Stamp& stamp, const Delta& delta,
                       std::span<const OutgoingEvent> events, double now) {
  if (!KeepsUp()) return Because(LeaveReason::kTooSlow);
  std::string frame;
  view_.Measure(server_.shadow, delta, server_.landmarks, Id());
  view_.Write(server_.shadow, delta, events, *feed_, frame);
  // The frame goes first, since some of these may wait for it.
  std::vector<std::string> packets;
  feed_->Send(Heading(stamp), inputs_.Received() != 0, now, frame,
              [&](const wire::Values& values) { packets.push_back(PacketOf(kValues, values)); });
  if (!std::exchange(has_first_frame_, true) || !frame.empty()) {
    AppendRecord(frame, kStamp, stamp);
    SendFrame(frame);
  }
  for (const std::string& packet : packets) channel_.SendUnreliable(packet);
  return {};
}

void Connection::Beat(const wire::Stamp& stamp, double now) {
  feed_->Beat(Heading(stamp), now, [&](const wire::Values& values) {
    channel_.SendUnreliable(PacketOf(kValues, values));
  });
}

// One frame may be over the limit by itself, as the first of a large world is.
bool Connection::KeepsUp() {
  const std::size_t backlog = server_.transport.Backlog(peer_);
  const std::size_t limit = server_.options.max_backlog_bytes;
  if (backlog <= limit) largest_frame_ = 0;
  return backlog <= limit || backlog - limit <= largest_frame_;
}

void Connection::SendFrame(std::string_view frame) {
  const std::size_t before = server_.transport.Backlog(peer_);
  wire::FramePart part;
  do {
    part.data = frame.substr(0, kFramePartBytes);
    frame.remove_prefix(part.data.size());
    part.more = !frame.empty();
    channel_.Send(PacketOf(kFramePart, part));
  } while (part.more);
  const std::size_t after = std::max(before, server_.transport.Backlog(peer_));
  largest_frame_ = std::max(largest_frame_, after - before);
}

}  // namespace warren::net
