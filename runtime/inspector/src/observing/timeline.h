#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <vector>

#include "warren/profiler.h"

namespace warren::inspector {

/// The work of the latest frames. Times are nanoseconds since the inspector started.
struct Profile {
  /// What zones are added up under.
  struct Label {
    Zone::Kind kind;
    std::string name;
    std::string function;
  };
  struct Span {
    std::uint32_t label;
    /// From 0, which is the world's own thread.
    std::uint32_t thread;
    std::int64_t start;
    std::int64_t end;
  };
  struct Total {
    /// Without the zones inside them.
    std::int64_t nanoseconds = 0;
    std::uint32_t calls = 0;
  };
  struct Frame {
    std::uint64_t number = 0;
    /// How long the world's thread was at work.
    std::int64_t nanoseconds = 0;
    /// By label. Those that were first seen later are missing.
    std::vector<Total> totals = {};
    std::vector<Span> spans = {};
  };

  std::vector<Label> labels;
  /// Oldest first.
  std::deque<Frame> frames;
};

/// Keeps a profile of bounded size.
class Timeline : public Profiler {
 public:
  static constexpr std::size_t kFrames = 240;
  /// Past this, only systems and what holds them get spans. The totals stay whole.
  static constexpr std::size_t kMaxSpansPerFrame = 4096;

  /// Work is recorded only between these two.
  void BeginFrame(std::uint64_t number);
  void EndFrame();
  void OnZoneBegin(const Zone& zone) override;
  void OnZoneEnd(const Zone& zone) override;

  /// Call it between frames.
  const Profile& Recorded() const { return profile_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Open {
    std::int64_t start;
    std::int64_t inner = 0;
  };
  struct Thread {
    std::thread::id id;
    std::vector<Open> zones = {};
  };

  std::int64_t Now() const { return std::chrono::nanoseconds{Clock::now() - origin_}.count(); }
  std::uint32_t ThisThread();
  std::uint32_t LabelOf(const Zone& zone);

  const Clock::time_point origin_ = Clock::now();
  bool open_ = false;
  std::mutex mutex_;
  Profile profile_;
  Profile::Frame current_;
  std::vector<Thread> threads_;
  /// A zone's texts stay where they are, so they are told apart by their addresses.
  std::map<std::tuple<Zone::Kind, const void*, const void*, const void*>, std::uint32_t> labels_;
};

}  // namespace warren::inspector
