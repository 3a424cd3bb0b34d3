#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "warren/introspection.h"

namespace warren::inspector {

/// The work of the latest frames. Times are nanoseconds since the inspector started.
struct Recording {
  struct Span {
    /// An index into `names`, where a sync point's name is empty.
    std::uint32_t name;
    /// From 0, which is the world's own thread.
    std::uint32_t thread;
    std::string_view phase;
    std::int64_t start;
    std::int64_t end;
  };
  struct Frame {
    std::uint64_t number = 0;
    /// Those of its first and last work.
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::vector<Span> spans = {};
  };

  std::vector<std::string> names;
  /// Oldest first.
  std::deque<Frame> frames;
};

/// Keeps a recording of bounded size.
class Timeline : public Profiler {
 public:
  static constexpr std::size_t kFrames = 240;
  static constexpr std::size_t kMaxSpansPerFrame = 8192;

  /// Work is recorded only between these two.
  void BeginFrame(std::uint64_t number);
  void EndFrame();
  void Record(const TimedSpan& span) override;

  const Recording& Recorded() const { return recording_; }

 private:
  TimedSpan::Clock::time_point origin_ = TimedSpan::Clock::now();
  Recording recording_;
  Recording::Frame current_;
  bool open_ = false;
  std::map<std::string, std::uint32_t, std::less<>> name_numbers_;
  std::vector<std::thread::id> threads_ = {std::thread::id()};
};

}  // namespace warren::inspector
