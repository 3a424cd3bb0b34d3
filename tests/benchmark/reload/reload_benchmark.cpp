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

/// In microseconds, sorted. `prepare` is not timed.
template <class Prepare>
std::vector<double> TimePolls(warren::Reloader& reloader, int runs, std::size_t replaced,
                              Prepare prepare) {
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
  return times;
}

void Measure(const fs::path& folder, int count, int per_folder) {
  fs::copy(RELOAD_SOURCE_DIR "/entities", folder);
  const auto path_of = [&](int index) {
    return folder / std::to_string(index / per_folder) / (std::to_string(index) + ".yml");
  };
  int speed = 0;
  const auto write = [&](const fs::path& path) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << "Inherits: Tank\nMover: {speed: " << ++speed << "}\n";
  };
  for (int i = 0; i < count; ++i) write(path_of(i));
  warren::World world({.modules = {warren::modules::derby()}});
  const fs::path library = folder / "game.so";
  warren::Reloader reloader(
      world, {.paths = {{.module = "derby", .template_folders = {folder}, .library = library}},
              .settle_seconds = 0});
  const auto report = [&](const char* what, int runs, int replaced, auto prepare) {
    const std::vector<double> times =
        TimePolls(reloader, runs, static_cast<std::size_t>(replaced), prepare);
    std::printf("  %-28s %10.1f us, at most %10.1f\n", what, times[times.size() / 2], times.back());
  };

  std::printf("%d templates, %d to a folder\n", count, per_folder);
  report("the first poll", 1, count, [](int) {});
  report("no change", 10'000, 0, [](int) {});
  report("an edit", 201, 1, [&](int run) { write(path_of(run * 37 % count)); });
  report("an edit saved by renaming", 201, 1, [&](int run) {
    const fs::path path = path_of(run * 37 % count);
    write(path.string() + ".tmp");
    fs::rename(path.string() + ".tmp", path);
  });
  report("no change, after those", 10'000, 0, [](int) {});
  report("a new template", 21, 1,
         [&](int run) { write(folder / "0" / ("new" + std::to_string(run) + ".yml")); });
  report("a new folder", 5, 1,
         [&](int run) { write(folder / ("new" + std::to_string(run)) / "Jet.yml"); });
  report("an edit to the base of all", 3, count + 21 + 5 + 1, [&](int run) {
    std::ofstream(folder / "Tank.yml") << "Inherits: Vehicle\nEngine: {power: " << run << "}\n";
  });
  report("a swap of systems", 5, 1, [&](int run) {
    fs::copy_file(fs::path(RELOAD_BUILD_DIR) / (run % 2 ? "derby.systems.so" : "second.systems.so"),
                  library, fs::copy_options::overwrite_existing);
  });
  for (int i = 0; i < 100'000; ++i) world.Create(world.Root());
  report("an edit, 100,000 entities", 21, 1, [&](int run) { write(path_of(run)); });
  fs::remove_all(folder);
}

}  // namespace

int main() {
  const fs::path folder = fs::temp_directory_path() / ("warren-poll-" + std::to_string(getpid()));
  for (const int count : {100, 1'000, 10'000}) Measure(folder, count, 100);
  Measure(folder, 10'000, 10'000);
}
