// Prints what a reloader's polls cost with more and more templates.

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "derby.module.h"
#include "warren/reload.h"
#include "warren/world.h"

namespace {

namespace fs = std::filesystem;

/// The median of several runs, in microseconds. `prepare` is not timed.
template <class Prepare>
double TimePoll(warren::Reloader& reloader, int runs, std::size_t replaced, Prepare prepare) {
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    prepare(run);
    const auto start = std::chrono::steady_clock::now();
    const warren::ReloadReport report = reloader.Poll();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    if (!report.status || report.templates.size() + report.modules.size() != replaced) std::abort();
    times.push_back(time.count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void Measure(const fs::path& folder, int count) {
  fs::copy(RELOAD_SOURCE_DIR "/entities", folder);
  const auto write = [&](int index, int speed) {
    const fs::path group = folder / std::to_string(index / 100);
    fs::create_directories(group);
    std::ofstream(group / (std::to_string(index) + ".yml"))
        << "Inherits: Tank\nMover: {speed: " << speed << "}\n";
  };
  for (int i = 0; i < count; ++i) write(i, i);
  warren::World world({.modules = {warren::modules::derby()}});
  const fs::path library = folder / "game.so";
  warren::Reloader reloader(
      world, {.paths = {{.module = "derby", .template_folders = {folder}, .library = library}},
              .settle_seconds = 0});
  TimePoll(reloader, 1, static_cast<std::size_t>(count), [](int) {});

  const double idle = TimePoll(reloader, 10'000, 0, [](int) {});
  const double edit = TimePoll(reloader, 5, 1, [&](int run) { write(0, run + 1); });
  const double swap = TimePoll(reloader, 5, 1, [&](int run) {
    fs::copy_file(fs::path(RELOAD_BUILD_DIR) / (run % 2 ? "derby.systems.so" : "second.systems.so"),
                  library, fs::copy_options::overwrite_existing);
  });
  std::printf("%6d templates: idle %.1f us, one edit %.1f ms, a swap of systems %.1f ms\n", count,
              idle, edit / 1000, swap / 1000);
  fs::remove_all(folder);
}

}  // namespace

int main() {
  const fs::path folder = fs::temp_directory_path() / ("warren-poll-" + std::to_string(getpid()));
  for (const int count : {100, 1'000, 10'000}) Measure(folder, count);
}
