// Runs one workload, and prints one line of JSON per measurement. tools/bench is its front end.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <charconv>
#include <iostream>
#include <string>

#include "harness/heap.h"
#include "harness/trial.h"
#include "scenario/flat.h"
#include "scenario/forest.h"
#if defined(BENCH_THREADS)
#include "warren/parallel.h"
#endif

namespace bench {
namespace {

constexpr std::string_view kThreaded = "warren-threads";
constexpr int kWarmUpSteps = 3;

struct Options {
  std::string_view workload;
  std::size_t entities = 0;
  std::size_t rounds = 0;
  std::size_t steps = 0;
  std::size_t threads = 0;
  std::vector<std::string_view> contestants;
};

struct Runner {
  std::string name;
  std::unique_ptr<Trial> trial;
  std::size_t bytes = 0;
};

Roster Everyone() {
  Roster all = Enrolled();
#if defined(BENCH_THREADS)
  for (const Entry& entry : Enrolled()) {
    if (entry.contestant == "warren") all.push_back({entry.workload, kThreaded, entry.make});
  }
#endif
  std::ranges::sort(all, {}, [](const Entry& entry) {
    return std::pair(!entry.contestant.starts_with("warren"), entry.contestant);
  });
  return all;
}

std::size_t Population(const Options& options) {
  if (options.workload == "small") return kSmallCrowd;
  return options.workload == "W11" ? ChainLength(options.entities) : options.entities;
}

/// What a step's time is divided by.
std::size_t Units(const Options& options) {
  if (options.workload == "W4") return ActorCount(options.entities) * kActorLeaves;
  return Population(options) * (options.workload == "W7" ? 2 : 1);
}

class Reporter : public benchmark::BenchmarkReporter {
 public:
  explicit Reporter(const Options& options) : options_(options) {}

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      // A lone thread's CPU time leaves out the time that other programs take from it.
      const double ns = options_.threads > 1 ? run.GetAdjustedRealTime() : run.GetAdjustedCPUTime();
      std::cout << R"({"contestant": ")" << run.run_name.function_name << R"(", "ns": )"
                << ns / static_cast<double>(Units(options_)) << "}\n";
    }
  }

 private:
  const Options& options_;
};

Runner WarmUp(const Entry& entry, const Setup& setup) {
  const std::size_t before = LiveHeapBytes();
  std::unique_ptr<Trial> trial = entry.make(setup);
  for (int step = 0; step < kWarmUpSteps; ++step) {
    trial->Prepare();
    trial->Step();
  }
  const std::size_t bytes = LiveHeapBytes() - before - trial->HandleBytes();
  return {std::string(entry.contestant), std::move(trial), bytes};
}

void Time(benchmark::State& state, Trial* trial) {
  trial->Prepare();
  trial->Step();  // Takes the processor's caches back from the previous contestant.
  const bool prepares = trial->NeedsPreparing();
  for ([[maybe_unused]] const auto step : state) {
    if (prepares) {
      state.PauseTiming();
      trial->Prepare();
      state.ResumeTiming();
    }
    trial->Step();
    benchmark::ClobberMemory();
  }
}

void Race(const Options& options, const std::vector<Runner>& runners) {
  for (std::size_t round = 0; round < options.rounds; ++round) {
    for (std::size_t turn = 0; turn < runners.size(); ++turn) {
      const Runner& runner = runners[(round + turn) % runners.size()];
      benchmark::RegisterBenchmark(runner.name.c_str(), Time, runner.trial.get())
          ->Iterations(static_cast<benchmark::IterationCount>(options.steps));
    }
  }
  Reporter reporter(options);
  benchmark::RunSpecifiedBenchmarks(&reporter);
  for (const Runner& runner : runners) {
    runner.trial->Prepare();
    StartCountingAllocations();
    runner.trial->Step();
    const std::size_t allocations = StopCountingAllocations();
    std::cout << R"({"contestant": ")" << runner.name << R"(", "bytes": )"
              << static_cast<double>(runner.bytes) / static_cast<double>(Population(options))
              << R"(, "output": )"
              << static_cast<double>(runner.trial->OutputBytes()) /
                     static_cast<double>(Population(options))
              << R"(, "allocations": )" << allocations << R"(, "checksum": )"
              << runner.trial->Checksum() << "}\n";
  }
}

int Run(const Options& options) {
  std::unique_ptr<warren::Executor> executor;
#if defined(BENCH_THREADS)
  executor = std::make_unique<warren::TbbExecutor>(options.threads);
#endif
  const Roster roster = Everyone();
  std::vector<Runner> runners;
  for (const std::string_view name : options.contestants) {
    const auto entry = std::ranges::find_if(roster, [&](const Entry& candidate) {
      return candidate.workload == options.workload && candidate.contestant == name;
    });
    if (entry == roster.end()) {
      std::cerr << options.workload << " has no contestant called " << name << "\n";
      return 2;
    }
    runners.push_back(
        WarmUp(*entry, {options.entities, name == kThreaded ? executor.get() : nullptr}));
  }
  Race(options, runners);
  return 0;
}

bool ReadCount(std::string_view text, std::size_t& count) {
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, count).ptr == end && count > 0;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  if (words.size() == 1 && words[0] == "--list") {
    for (const bench::Entry& entry : bench::Everyone()) {
      std::cout << entry.workload << " " << entry.contestant << "\n";
    }
    return 0;
  }
  bench::Options options;
  if (words.size() < 6 || !bench::ReadCount(words[1], options.entities) ||
      !bench::ReadCount(words[2], options.rounds) || !bench::ReadCount(words[3], options.steps) ||
      !bench::ReadCount(words[4], options.threads) || bench::ActorCount(options.entities) < 2) {
    std::cerr << "usage: warren_bench --list\n"
                 "       warren_bench WORKLOAD ENTITIES ROUNDS STEPS THREADS CONTESTANT...\n";
    return 2;
  }
  options.workload = words[0];
  options.contestants.assign(words.begin() + 5, words.end());
  return bench::Run(options);
}
