#include "client/stay.h"

namespace warren::net {

Stay::Stay(const ClientParts& client, const wire::Welcome& welcome, TypeTable types)
    : client_(client),
      id_(welcome.client),
      max_packet_bytes_(std::min<std::size_t>(
          welcome.max_packet_bytes, Transport::kMaxPacketBytes - Channel::kOverheadBytes)),
      mirror_(client.world, std::move(types)),
      inputs_(client.world, mirror_, max_packet_bytes_),
      prediction_(client.world, mirror_, inputs_, client.smoother, client.roles),
      watch_(client.world, {.before_update = [this](float dt) { BeginTick(dt); },
                            .after_systems = [this] { EndTick(); }}) {}

void Stay::BeginTick(float dt) {
  client_.clock.Advance(dt);
  client_.smoother.Advance(dt);
  mirror_.RenewLifetimes(client_.clock.Time());
  if (ended_) return prediction_.Abandon();
  // Ticks are numbered from when the client first has something to play.
  const bool plays = client_.roles.Predicts() || inputs_.HasInputTypes();
  if (inputs_.Last() != 0 || (plays && !mirror_.Owned().empty())) inputs_.Record(dt);
}

void Stay::EndTick() {
  if (!ended_) prediction_.EndTick();
}

void Stay::BeginReceiving() {
  if (joined_) client_.session.Publish(id_, 0);
  if (mirror_.IsRestored()) {
    prediction_.Abandon();
    // The checkpoint may have been made while other entities were predicted.
    const CachedQuery marked =
        *client_.world.CreateQuery(QueryFilter().Include<NetworkPredicted>());
    for (const Entity entity : marked.Entities()) client_.world.Remove<NetworkPredicted>(entity);
  }
  mirror_.Prepare();
}

void Stay::EndReceiving() {
  client_.clock.Settle();
  prediction_.DropLost();
  const std::optional<std::uint64_t> input = verdicts_.Take(inbox_.LastFrame());
  if (ended_ || (!input && verdicts_.AreOverdue())) {
    prediction_.Abandon();
  } else if (input) {
    prediction_.Reconcile(*input);
  }
  mirror_.RenewLifetimes(client_.clock.Time());
}

void Stay::End() {
  ended_ = true;
  frame_ = std::string();
}

Fault Stay::Read(const wire::FramePart& part, HeldExceptions& exceptions) {
  const NetworkClientOptions& options = client_.options;
  if (frame_.size() + part.data.size() > options.max_frame_bytes) {
    return Departure{LeaveReason::kOversized, "a frame is over the " +
                                                  std::to_string(options.max_frame_bytes) +
                                                  " bytes of max_frame_bytes"};
  }
  frame_ += part.data;
  if (part.more) return {};
  StagedFrame staged;
  if (Fault fault = StageFrame(std::exchange(frame_, {}), mirror_.State(), mirror_.Types(),
                               options.max_entities, staged)) {
    return fault;
  }
  if (!std::exchange(joined_, true)) exceptions.Hold([&] { client_.roles.WarnOfUndeclared(); });
  exceptions.Hold([&] { client_.session.Publish(id_, 0); });
  Hear(staged.stamp);
  inbox_.NoteFrame(staged.stamp.serial);
  Apply(std::move(staged), true, exceptions);
  return ApplyReady(exceptions);
}

Fault Stay::Read(const wire::Values& values, HeldExceptions& exceptions) {
  bool taken = false;
  if (Fault fault = inbox_.Read(values, mirror_.Types(), taken); fault || !taken) return fault;
  Hear(values.stamp);
  round_trip_ = values.round_trip_ms / 1000.0;
  inputs_.NoteReceived(values.input_received);
  verdicts_.Hear(values);
  return ApplyReady(exceptions);
}

void Stay::Hear(const wire::Stamp& stamp) {
  if (!client_.clock.Hear(stamp)) return;
  client_.clock.Settle();
  client_.smoother.Clear();
}

void Stay::Apply(StagedFrame staged, bool is_frame, HeldExceptions& exceptions) {
  client_.smoother.Follow(mirror_, staged);
  verdicts_.Count(staged, is_frame);
  mirror_.Apply(std::move(staged), exceptions);
}

Fault Stay::ApplyReady(HeldExceptions& exceptions) {
  while (const std::optional<ValueInbox::Batch> batch = inbox_.TakeReady()) {
    StagedFrame staged;
    if (Fault fault =
            StageValues(batch->stamp, batch->states, mirror_.State(), mirror_.Types(), staged)) {
      return fault;
    }
    if (!staged.states.empty()) Apply(std::move(staged), false, exceptions);
  }
  return {};
}

wire::Report Stay::MakeReport() {
  wire::Report report;
  inbox_.Acknowledge(report);
  inputs_.Fill(report);
  return report;
}

}  // namespace warren::net
