#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace warren {
class Executor;
}

namespace bench {

struct Setup {
  std::size_t entities = 0;
  /// For Warren only. Null means one thread.
  warren::Executor* executor = nullptr;
};

/// One contestant's world for one workload. Building it is not timed.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  virtual ~Trial() = default;

  /// Whether `Prepare` does anything. If not, the clock runs on from one step to the next.
  virtual bool NeedsPreparing() const { return false; }
  /// Runs before each step, and is not timed.
  virtual void Prepare() {}
  /// Does the workload once.
  virtual void Step() = 0;
  /// Equal for all contestants after equally many steps. It is called once, last.
  virtual std::uint64_t Checksum() = 0;
  /// The heap bytes that belong to the benchmark and not to the contestant: its list of handles.
  virtual std::size_t HandleBytes() const { return 0; }
  /// The size of what a step writes, if it writes anything.
  virtual std::size_t OutputBytes() const { return 0; }
};

struct Entry {
  std::string_view workload;
  /// `warren`, `floor`, `<peer>-plain` or `<peer>-tuned`, and then `-<variant>` if it has several.
  std::string_view contestant;
  std::unique_ptr<Trial> (*make)(const Setup&);
};

using Roster = std::vector<Entry>;

/// An `Entry::make` that passes `kArguments` to the constructor, after the setup.
template <class T, auto... kArguments>
std::unique_ptr<Trial> Make(const Setup& setup) {
  return std::make_unique<T>(setup, kArguments...);
}

/// A source enters its contestants by defining one of these.
struct Enrolment {
  explicit Enrolment(const Roster& entries);
};

/// The entries of every `Enrolment` in the program.
const Roster& Enrolled();

}  // namespace bench
