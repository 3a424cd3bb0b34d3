#include "calls/tap.h"

#include <algorithm>
#include <utility>

namespace warren::replay {
namespace {

/// Past this, a frame's calls are given up, and its result is kept instead.
constexpr std::size_t kMostCallBytes = std::size_t{16} << 20U;

template <class T, class Key = std::identity>
void KeepDistinct(std::vector<T>& items, Key key = {}) {
  std::ranges::sort(items, {}, key);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

bool IsPartOfEdit(CallKind kind) {
  return kind > CallKind::kBeginEdit && kind <= CallKind::kEndEdit;
}

bool EmptiesQueues(CallKind kind) {
  return kind == CallKind::kOpaque || kind == CallKind::kLoad || kind == CallKind::kGpuUpdate ||
         kind >= CallKind::kUpdate;
}

}  // namespace

void Tap::Subscribe(const std::shared_ptr<Subscriber>& subscriber, bool whole) {
  if (world_.context.host == nullptr) {
    world_.context.host = this;
    references_.ForgetCommands();
    SkipQueues();
    SetDepth(0);
  }
  Flush();
  std::erase_if(subscriptions_,
                [&](const Subscription& each) { return each.subscriber.lock() == subscriber; });
  subscriptions_.push_back({subscriber, frame_.calls.size(), whole});
}

void Tap::Interrupt() {
  frame_.calls.clear();
  lasting_loans_.clear();
  for (Subscription& each : subscriptions_) each = {each.subscriber, 0, false};
}

bool Tap::HasCalls() {
  Flush();
  return !frame_.calls.empty() ||
         std::ranges::any_of(subscriptions_, [](const Subscription& each) { return !each.whole; });
}

void Tap::SetDepth(std::size_t depth) {
  depth_ = depth;
  world_.random.changed = depth == 0 ? &drawn_ : nullptr;
}

void Tap::Begin(const detail::HostCall& call) {
  if (depth_ != 0) return SetDepth(depth_ + 1);
  // SendNow is the one call that moves no component.
  std::vector<Loan>& kept = call.kind == CallKind::kSendNow ? lasting_loans_ : loans_;
  const std::vector<Loan>& others = call.kind == CallKind::kSendNow ? loans_ : lasting_loans_;
  kept.insert(kept.end(), others.begin(), others.end());
  if (call.kind != CallKind::kSendNow) lasting_loans_.clear();
  Flush();

  const bool adopts = call.kind == CallKind::kAddTemplates && call.number != 0;
  if (call.kind == CallKind::kUpdate) {
    frame_.dt = static_cast<float>(call.seconds);
    frame_.system = call.name;
  } else if (call.kind == CallKind::kOpaque || adopts || frame_.calls.size() > kMostCallBytes) {
    Interrupt();
  } else if (call.kind != CallKind::kLook && (world_.context.IsFree() || IsPartOfEdit(call.kind))) {
    Writer().Write(call);
  }
  if (mark_ == 0) running_ = call.kind;
  if (call.kind == CallKind::kGpuUpdate) FollowGpuWrites();
  SetDepth(1);
}

void Tap::End() noexcept {
  SetDepth(depth_ - 1);
  if (depth_ != 0) return;
  SkipQueues();
  if (mark_ != 0) return;
  if (EmptiesQueues(running_)) references_.ForgetCommands();
  // Those systems cannot run in a playback, which has no GPU, so their writes count as the host's.
  for (detail::Feed& feed : gpu_writes_) {
    const TypeInfo& type = feed.Store()->type.Info();
    for (const detail::JournalEntry& entry : feed.Read()) {
      for (std::size_t i = 0; world_.context.api.Get(entry.entity, type, i).data != nullptr; ++i)
        Lend(entry.entity, type, i);
    }
  }
  gpu_writes_.clear();
}

void Tap::FollowGpuWrites() {
  for (const detail::SystemInstance* system : world_.systems.InOrder()) {
    if (!system->RunsIn(detail::kGpuPhase)) continue;
    for (const detail::ComponentId id : system->writes) {
      gpu_writes_.emplace_back(world_.storage.GetJournal(), &world_.storage.Components()[id],
                               detail::kWritten);
    }
  }
}

void Tap::AfterFrame() {
  if (depth_ != 0) return;
  const Frame frame = std::exchange(frame_, {});
  std::erase_if(subscriptions_, [](const Subscription& each) { return each.subscriber.expired(); });
  if (subscriptions_.empty()) {
    world_.context.host = nullptr;
    world_.random.changed = nullptr;
  }
  for (Subscription& each : subscriptions_) {
    Frame own = frame;
    own.calls.erase(0, std::exchange(each.start, 0));
    const bool whole = std::exchange(each.whole, true);
    if (const auto subscriber = each.subscriber.lock()) subscriber->OnFrame(std::move(own), whole);
  }
}

void Tap::BeginCommand(std::uint32_t mark) {
  if (depth_ != 1 || running_ == CallKind::kLook) return;
  mark_ = mark;
  SkipQueues();
  SetDepth(0);
}

void Tap::EndCommand() {
  if (mark_ == 0) return;
  Flush();
  SetDepth(1);
  const std::uint32_t mark = std::exchange(mark_, 0);
  if (command_.empty()) return;
  detail::WireWriter out;
  const std::size_t start = out.Begin(kCommandsField);
  out.Put(std::exchange(command_, {}));
  out.Field(kMarkField, FieldKind::kUInt32, {mark});
  out.End(start);
  frame_.commands += out.Written();
}

void Tap::Lend(Entity entity, const TypeInfo& type, std::size_t instance) {
  constexpr std::size_t kFew = 1024;
  if (depth_ != 0) return;
  loans_.emplace_back(entity.Bits(), &type, instance);
  if (loans_.size() < 2 * distinct_loans_ + kFew) return;
  KeepDistinct(loans_);
  distinct_loans_ = loans_.size();
}

void Tap::Flush() {
  if (mark_ == 0) references_.FollowCommands();
  FlushQueues();
  CallWriter writer = Writer();
  KeepDistinct(loans_);
  for (const auto& [bits, type, instance] : loans_)
    writer.WriteValue(Entity::FromBits(bits), *type, instance);
  loans_.clear();
  distinct_loans_ = 0;
  KeepDistinct(drawn_, &Entity::Bits);
  for (const Entity entity : drawn_) {
    writer.Write({.kind = CallKind::kSetStream,
                  .entity = entity,
                  .number = world_.random.StateOf(detail::IndexOf(entity)).value_or(0)});
  }
  drawn_.clear();
}

void Tap::FlushQueues() {
  detail::Outbox& outbox = world_.queues.outbox;
  CallWriter writer = Writer();
  detail::Command* command =
      last_command_ != nullptr ? last_command_->next : outbox.commands.First();
  for (; command != nullptr; command = command->next) {
    command->mark = last_mark_ = last_mark_ % (detail::kInputBefore - 1) + 1;
    writer.Write({.kind = CallKind::kQueueCommand,
                  .number = command->mark,
                  .flag = static_cast<bool>(command->reserved)});
  }
  for (std::size_t i = destroys_; i < outbox.destroys.size(); ++i)
    writer.Write({.kind = CallKind::kQueueDestroy, .entity = outbox.destroys[i]});
  const auto write = [&](const detail::EventQueue& queue, EventCursor from, bool delayed) {
    writer.WriteEvents(from.segment != nullptr ? from.segment : queue.First(), from.count, delayed);
  };
  write(outbox.events, events_, false);
  write(outbox.delayed_events, delayed_events_, true);
  SkipQueues();
}

void Tap::SkipQueues() {
  const auto end_of = [](const detail::EventQueue& queue) {
    const detail::EventSegment* last = queue.Last();
    return EventCursor{last, last != nullptr ? detail::SegmentEntries(*last).Count() : 0};
  };
  const detail::Outbox& outbox = world_.queues.outbox;
  last_command_ = outbox.commands.Last();
  destroys_ = outbox.destroys.size();
  events_ = end_of(outbox.events);
  delayed_events_ = end_of(outbox.delayed_events);
}

}  // namespace warren::replay
