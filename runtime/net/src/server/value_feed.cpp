#include "server/value_feed.h"

#include <algorithm>

#include "session.h"

namespace warren::net {
namespace {

/// About what a packet's heading and its seal take, and an entity's number.
constexpr std::size_t kHeadingBytes = 60;
constexpr std::size_t kNumberBits = 6;
/// How much sooner a client's own entities are sent.
constexpr float kOwnPriority = 8;
constexpr float kPredictedUrgency = 1e30F;

}  // namespace

void ValueFeed::Introduce(Slot slot, std::string& frame) {
  if (slot >= tracks_.size()) tracks_.resize(shadow_.SlotCount());
  Track& track = tracks_[slot];
  track = {.seen = true, .owned = shadow_.OwnerAt(slot) == client_, .pending = track.pending};
  if (track.owned) AppendState(slot, frame);
  KeepInOrder(slot, frame);
}

void ValueFeed::NoteChange(Slot slot, std::string& frame) {
  Track& track = tracks_[slot];
  if (track.owned != (shadow_.OwnerAt(slot) == client_)) {
    track.owned = !track.owned;
    track.known = 0;
    owned_frame_ = shadow_.Now();
    AppendState(slot, frame);
    return KeepInOrder(slot, frame);
  }
  if (track.waiting == 0) track.waiting = shadow_.Now();
  if (!std::exchange(track.pending, true)) pending_.push_back(slot);
}

void ValueFeed::KeepInOrder(Slot slot, std::string& frame) {
  Track& track = tracks_[slot];
  track.frame = shadow_.Now();
  if (track.owned) owned_frame_ = shadow_.Now();
  if (IsBehind(slot)) AppendState(slot, frame);
  track.known = shadow_.Now();
}

void ValueFeed::AppendState(Slot slot, std::string& frame) {
  Track& track = tracks_[slot];
  wire::Change change;
  change.entity = shadow_.IdAt(slot);
  change.state =
      shadow_.State(slot, track.owned, std::exchange(track.known, shadow_.Now())).Bytes();
  AppendRecord(frame, kChanges, change);
}

void ValueFeed::Forget(Slot slot) { tracks_[slot].seen = false; }

bool ValueFeed::IsBehind(Slot slot) const {
  const Track& track = tracks_[slot];
  return track.seen && shadow_.LastChange(slot, track.owned) > track.known;
}

void ValueFeed::Send(wire::Values heading, bool predicts, double now, std::string& frame,
                     Post post) {
  Expire(now);
  const std::size_t allowance = gauge_.Allowance(now);
  const std::size_t own = ListDue(predicts, now);
  // Sorting is for when not all will fit.
  constexpr std::size_t kLongState = 64;
  if (allowance != 0 && due_.size() * kLongState > allowance && (short_ || own != 0)) {
    std::ranges::stable_sort(due_, std::greater(), &Due::urgency);
  }
  if (Choose(allowance, predicts, frame) && predicts) {
    heading.has_owned_states = true;
    heading.owned_states = static_cast<std::uint32_t>(
        std::ranges::count_if(due_, [&](const Due& due) { return tracks_[due.slot].owned; }));
    if (owned_frame_ > applied_frame_) heading.owned_frame = owned_frame_;
  }
  if (!due_.empty()) return Pack(heading, now, post);
  predicts&& allowance != 0 ? Launch(heading, {}, now, post) : Beat(heading, now, post);
}

void ValueFeed::Beat(wire::Values heading, double now, Post post) {
  if (now - last_post_ < kHeartbeatSeconds) return;
  Expire(now);
  Launch(heading, {}, now, post);
}

std::size_t ValueFeed::ListDue(bool predicts, double now) {
  // On a long link it is sent again before it can be known to be lost, or a loss would leave it
  // stale for too long.
  constexpr double kLongestWait = 0.15;
  const double resend_after = std::min(kLongestWait, 1.25 * gauge_.RoundTrip());
  std::size_t own = 0;
  due_.clear();
  std::erase_if(pending_, [&](Slot slot) {
    Track& track = tracks_[slot];
    if (!IsBehind(slot)) {
      track.pending = false;
      track.waiting = 0;
      return true;
    }
    if (predicts && track.owned) {
      due_.push_back({kPredictedUrgency, slot});
      ++own;
    } else if (track.waiting != 0 || now - track.sent_time >= resend_after) {
      const Serial since = track.waiting != 0 ? track.waiting : track.sent;
      due_.push_back({static_cast<float>(shadow_.Now() + 1 - since) * shadow_.PriorityAt(slot) *
                          (track.owned ? kOwnPriority : 1),
                      slot});
    }
    return false;
  });
  return own;
}

bool ValueFeed::Choose(std::size_t allowance, bool predicts, std::string& frame) {
  // However many entities a client owns, the others have a part of the link.
  const std::size_t most_own_bits = 8 * allowance * 3 / 4;
  std::size_t bits = 0;
  bool all_own = true;
  short_ = false;
  std::erase_if(due_, [&](const Due& due) {
    const Track& track = tracks_[due.slot];
    const bool own = predicts && track.owned;
    if (bits >= (own ? most_own_bits : 8 * allowance)) {
      short_ = true;
      all_own = all_own && !own;
      return true;
    }
    const std::size_t size = shadow_.State(due.slot, track.owned, track.known).Size();
    if (size <= 8 * kDatagramBytes) {
      bits += size + kNumberBits;
      return false;
    }
    // One at a time, so that the changes in between merge.
    if (track.frame <= applied_frame_) {
      KeepInOrder(due.slot, frame);
    } else {
      all_own = all_own && !own;
    }
    return true;
  });
  if (short_) gauge_.NoteShortfall();
  return all_own;
}

void ValueFeed::Pack(wire::Values& heading, double now, Post post) {
  std::vector<std::pair<NetworkId, Slot>> chosen;
  chosen.reserve(due_.size());
  for (const Due& due : due_) chosen.emplace_back(shadow_.IdAt(due.slot), due.slot);
  std::ranges::sort(chosen);

  BitWriter bits;
  std::vector<Slot> slots;
  NetworkId previous = 0;
  const auto launch = [&] {
    heading.states = std::exchange(bits, {}).Bytes();
    Launch(heading, std::exchange(slots, {}), now, post);
    previous = 0;
  };
  for (const auto& [id, slot] : chosen) {
    Track& track = tracks_[slot];
    const BitWriter& state = shadow_.State(slot, track.owned, track.known);
    if (bits.Size() + state.Size() > 8 * kDatagramBytes) launch();
    bits.PutNumber(id - std::exchange(previous, id) - 1);
    if (bits.PutFlag(track.frame > applied_frame_)) bits.PutNumber(shadow_.Now() - track.frame);
    bits.Append(state);
    slots.push_back(slot);
    track.waited = track.waiting != 0 ? std::exchange(track.waiting, 0) : track.sent;
    track.sent = shadow_.Now();
    track.sent_time = now;
  }
  launch();
}

void ValueFeed::Launch(wire::Values& packet, std::vector<Slot> slots, double now, Post post) {
  packet.number = first_flight_ + flights_.size();
  packet.count = static_cast<std::uint32_t>(slots.size());
  packet.round_trip_ms = static_cast<std::uint32_t>(std::lround(1000 * gauge_.RoundTrip()));
  const std::size_t bytes = packet.states.size() + kHeadingBytes;
  flights_.push_back({now, packet.stamp.serial, bytes, std::move(slots)});
  gauge_.NoteSent(bytes);
  last_post_ = now;
  post(packet);
}

Fault ValueFeed::Read(const wire::Report& report, double now) {
  if (report.newest >= first_flight_ + flights_.size() || report.frame > shadow_.Now() ||
      8 * report.earlier.size() > kMostAcknowledged) {
    return Malformed("a report acknowledges what was never sent");
  }
  applied_frame_ = std::max(applied_frame_, report.frame);
  if (report.newest < first_flight_) return {};
  BitReader earlier(report.earlier);
  for (std::uint64_t number = report.newest - 1; number >= first_flight_ && !earlier.Failed();
       --number) {
    if (earlier.GetFlag()) Acknowledge(number);
  }
  const Flight& newest = flights_[report.newest - first_flight_];
  if (newest.answered) return {};
  const double sent = newest.time;
  Acknowledge(report.newest);
  answered_time_ = std::max(answered_time_, sent);
  Expire(now);
  gauge_.NoteAnswer(sent, now);
  return {};
}

void ValueFeed::Acknowledge(std::uint64_t number) {
  Flight& flight = flights_[number - first_flight_];
  if (std::exchange(flight.answered, true)) return;
  if (flight.bytes != 0) gauge_.NoteDelivered(std::exchange(flight.bytes, 0));
  // An entity that has since come to such a slot is known from a later serial.
  for (const Slot slot : std::exchange(flight.slots, {})) {
    tracks_[slot].known = std::max(tracks_[slot].known, flight.serial);
  }
}

void ValueFeed::Expire(double now) {
  // A packet is lost once a later one has been answered, or after a long silence. It may yet be
  // answered for some seconds.
  constexpr double kOvertaking = 0.05;
  constexpr double kRemembered = 3;
  const double lost_before =
      std::max(answered_time_ - kOvertaking, now - 1.5 * gauge_.RoundTrip() - 2 * kOvertaking);
  for (; unsettled_ < first_flight_ + flights_.size(); ++unsettled_) {
    Flight& flight = flights_[unsettled_ - first_flight_];
    if (flight.bytes == 0) continue;
    if (flight.time >= lost_before) break;
    gauge_.NoteLost(std::exchange(flight.bytes, 0));
    for (const Slot slot : flight.slots) {
      Track& track = tracks_[slot];
      if (track.sent == flight.serial && track.pending) track.waiting = track.waited;
    }
  }
  for (; first_flight_ < unsettled_ &&
         (flights_.front().answered || now - flights_.front().time > kRemembered);
       ++first_flight_) {
    flights_.pop_front();
  }
}

}  // namespace warren::net
