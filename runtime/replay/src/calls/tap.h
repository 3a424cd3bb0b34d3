#pragma once

#include <deque>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "calls/call_writer.h"
#include "frame.h"
#include "warren/extension.h"

namespace warren::replay {

/// Hears what the host does to a world, on behalf of all its recorders.
class Tap final : public Extension, detail::HostListener {
 public:
  class Subscriber {
   public:
    virtual ~Subscriber() = default;
    /// Unless the frame is `whole`, something was done before it that its calls do not tell.
    virtual void OnFrame(Frame frame, bool whole) = 0;
  };

  explicit Tap(World& world) : world_(detail::WorldState::Of(world)), references_(world_) {}

  /// It hears of what is done from now on. If it has subscribed already, its next frame starts now.
  void Subscribe(const std::shared_ptr<Subscriber>& subscriber, bool whole = true);
  /// Says that the world has been put back in time.
  void Interrupt();
  /// Whether anything has been done since the last frame.
  bool HasCalls();

 private:
  struct Subscription {
    std::weak_ptr<Subscriber> subscriber;
    /// Where its part of the frame's calls starts.
    std::size_t start;
    bool whole;
  };
  /// The end of a queue of events.
  struct EventCursor {
    const detail::EventSegment* segment = nullptr;
    std::size_t count = 0;
  };
  using Loan = std::tuple<std::uint64_t, const TypeInfo*, std::size_t>;

  void Begin(const detail::HostCall& call) override;
  void End() noexcept override;
  void AfterFrame() override;
  void BeginCommand(std::uint32_t mark) override;
  void EndCommand() override;
  void Lend(Entity entity, const TypeInfo& type, std::size_t instance) override;

  CallWriter Writer() { return {world_, references_, mark_ != 0 ? command_ : frame_.calls}; }
  /// Writes what the host has queued, written and drawn since the last call.
  void Flush();
  void FlushQueues();
  /// Takes all that is in the queues for the world's own.
  void SkipQueues();
  void FollowGpuWrites();
  void SetDepth(std::size_t depth);

  detail::WorldState& world_;
  References references_;
  std::vector<Subscription> subscriptions_;
  Frame frame_;

  /// How many calls are running. At 0, the code that runs is the host's.
  std::size_t depth_ = 0;
  /// The outermost of them.
  CallKind running_ = CallKind::kOpaque;
  /// The command that is running, or 0, and its calls so far.
  std::uint32_t mark_ = 0;
  std::string command_;
  std::uint32_t last_mark_ = 0;

  detail::Command* last_command_ = nullptr;
  std::size_t destroys_ = 0;
  EventCursor events_;
  EventCursor delayed_events_;
  std::vector<Loan> loans_;
  std::size_t distinct_loans_ = 0;
  /// Those whose pointers have outlasted a call.
  std::vector<Loan> lasting_loans_;
  std::vector<Entity> drawn_;
  std::deque<detail::Feed> gpu_writes_;
};

}  // namespace warren::replay
