// A game for the scripts to inspect. It prints the inspector's address, answers each line of its
// input with one line, and ends with its input.

#include <poll.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <optional>
#include <thread>

#include "arena.module.h"
#include "arena.warren.h"
#include "warren/inspector.h"
#include "warren/recording.h"
#include "warren/reload.h"
#include "warren/save.h"
#include "warren/warren.h"
#ifdef WITH_PHYSICS
#include "warren/physics.h"
#endif

namespace {

using arena::Components::Cargo, arena::Components::Health;
using warren::Entity;

/// The processor time that this thread has used, which other programs do not add to.
std::int64_t Nanoseconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

/// Gives every other task to a second thread.
class TwoThreads : public warren::Executor {
 public:
  std::size_t Concurrency() const override { return 2; }
  void Run(std::size_t count, Task task, void* context) override {
    const auto share = [&](std::size_t first) {
      for (std::size_t i = first; i < count; i += 2) task(context, i);
    };
    std::thread other(share, 1);
    share(0);
    other.join();
  }
};

class Game {
 public:
  explicit Game(warren::WorldOptions options) : world_(std::move(options)) {
    world_.SetService(&playing_);
    world_.ApplyTemplateToEntity("Rules", world_.Root());
    hero_ = *world_.SpawnEntityFromTemplate("Hero", world_.Root());
    crate_ = *world_.SpawnEntityFromTemplate("Crate", world_.Root());
  }

  /// Follows the templates in a folder, in place of those that it was built with.
  void Follow(const std::string& folder) {
    reloader_.emplace(world_, warren::ReloadOptions{.paths = {{"arena", {folder}}}});
  }

  void Play(const warren::InspectorOptions& options) {
    warren::Inspector inspector = *warren::Inspector::Start(world_, options);
    std::cout << inspector.Address() << '\n' << std::flush;
    for (pollfd input = {.fd = 0, .events = POLLIN, .revents = 0};;) {
      if (reloader_) reloader_->Poll();
      const std::int64_t start = Nanoseconds();
      const bool advance = inspector.Poll();
      longest_poll_ = std::max(longest_poll_, Nanoseconds() - start);
      if (advance) {
        updating_ -= Nanoseconds();
        world_.Update(1.0F / 60);
        updating_ += Nanoseconds();
        ++updates_;
      }
      if (poll(&input, 1, advance ? 4 : 0) == 0) continue;
      std::string verb;
      std::string operand;
      if (!(std::cin >> verb) || !std::getline(std::cin, operand)) return;
      std::cout << Obey(verb, operand.empty() ? operand : operand.substr(1)) << '\n' << std::flush;
    }
  }

 private:
  std::string Obey(const std::string& verb, const std::string& operand) {
    if (verb == "health") return std::to_string(world_.Get<Health>(hero_)->points);
    if (verb == "updates") return std::to_string(updates_);
    if (verb == "hash") return std::to_string(world_.Hash());
    if (verb == "playing") return playing_;
    if (verb == "load") return world_.LoadTemplate(operand) ? "done" : "failed";
    if (verb == "longest-poll") return std::to_string(std::exchange(longest_poll_, 0));
    if (verb == "updating") return std::to_string(std::exchange(updating_, 0));
    if (verb == "stall") {
      std::cout << "stalled" << '\n' << std::flush;
      std::string ignored;
      std::getline(std::cin, ignored);
    }
    for (int left = verb == "tanks" ? std::stoi(operand) : 0; left > 0; --left) {
      const Entity tank = *world_.SpawnEntityFromTemplate("Tank", world_.Root());
      const auto [row, column] = std::div(left, 100);
      world_.Modify<warren::TransformComponent>(tank)->position = {static_cast<float>(column), 0,
                                                                   static_cast<float>(row)};
    }
    if (verb == "shield") world_.Add(hero_, arena::Components::Boost{}, 5);
    if (verb == "hurt")
      world_.Events().RegisterEventWithEntity(hero_, arena::Components::Damage{std::stoi(operand)});
    if (verb == "complain") world_.Report(warren::Diagnostic{"G1", operand});
    if (verb == "play") return Replay(operand);
    if (verb == "spoil") Spoil();
    if (verb == "fill-disk" || verb == "free-disk") LimitFiles(verb == "fill-disk");
    if (verb == "siblings" || verb == "chain") Crowd(std::stoi(operand), verb == "chain");
    return "done";
  }

  static void LimitFiles(bool limited) {
    rlimit bytes = {};
    getrlimit(RLIMIT_FSIZE, &bytes);
    bytes.rlim_cur = limited ? 0 : bytes.rlim_max;
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    setrlimit(RLIMIT_FSIZE, &bytes);
  }

  /// The hash of another world that has played a recording.
  static std::string Replay(const std::string& path) {
    warren::World other({.modules = {warren::modules::arena()}});
    warren::Result<warren::Playback> playback = warren::Playback::Open(other, path);
    return playback && playback->Play() ? std::to_string(other.Hash()) : "failed";
  }

  /// Writes what an edit could not.
  void Spoil() {
    Cargo& cargo = *world_.Modify<Cargo>(crate_);
    cargo.text = "caf\xE9";
    cargo.scores["\xFF"] = 9;
    cargo.single = std::nanf("");
    world_.Modify<Health>(hero_)->points = -5;
    world_.Add(crate_, warren::Identifier{"<img src=x>\xC3"});
  }

  void Crowd(int count, bool chain) {
    Entity parent = world_.Root();
    for (int i = 0; i < count; ++i) {
      const Entity entity = world_.Create(parent);
      warren::Identifier identifier;
      ("unit" + std::to_string(i)).copy(identifier.name, sizeof identifier.name - 1);
      world_.Add(entity, identifier);
      if (chain) parent = entity;
    }
  }

  std::string playing_;
  warren::World world_;
  std::optional<warren::Reloader> reloader_;
  Entity hero_;
  Entity crate_;
  int updates_ = 0;
  std::int64_t longest_poll_ = 0;
  std::int64_t updating_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const auto given = [&](std::string_view flag) {
    return std::find(argv, argv + argc, flag) != argv + argc;
  };
  TwoThreads threads;
  warren::WorldOptions options = {.modules = {warren::modules::arena()},
                                  .executor = given("--threads") ? &threads : nullptr,
                                  .min_parallel_seconds = 0};
#ifdef WITH_PHYSICS
  if (given("--physics")) options.modules.push_back(warren::modules::physics());
#endif
  if (given("--sections")) options.modules.push_back(warren::modules::save());
  if (given("--quiet")) {
    options.on_diagnostic = [](const warren::Diagnostic& diagnostic) {
      if (diagnostic.code == "W0816") std::cout << diagnostic.message << '\n';
    };
  }
  Game game(options);
  if (given("--templates")) game.Follow(argv[argc - 1]);
  game.Play({.paused = given("--paused"), .history_seconds = given("--no-history") ? 0.0 : 10.0});
}
