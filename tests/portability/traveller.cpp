// Plays a seeded game of the scene module, events, links and scripts, and prints its hashes.
//
//   traveller core|all play FOLDER     compiles the templates to there, and saves there halfway
//   traveller core|all resume FOLDER   plays the second half, from those files
//
// With `core` there are no scripts, and the templates are those that the build compiled.

#include <cmath>
#include <string>
#include <vector>

#include "travel.module.h"
#include "travel.warren.h"
#include "warren/platform/files.h"
#include "warren/platform/process.h"
#include "warren/platform/terminal.h"
#include "warren/save.h"
#include "warren/text.h"
#include "warren/warren.h"

#if defined(TRAVEL_SOURCES)
#include "travel_scripts.module.h"
#include "warren/authoring.h"
#include "warren/lua.h"
#endif

namespace travel {
namespace {

using namespace warren;      // NOLINT(google-build-using-namespace)
using namespace Components;  // NOLINT(google-build-using-namespace)

constexpr int kFrames = 600;
constexpr std::size_t kMoths = 40;

class Journey {
 public:
  Journey(bool scripted, std::string folder)
      : scripted_(scripted), folder_(std::move(folder)), world_(Options()) {}

  bool Play() {
    ExchangeTemplates(/*write=*/true);
    world_.Report(world_.SpawnMany("Bat", world_.Root(), 60));
    PlayFrames(0, kFrames / 2);
    world_.Report(Save(world_, folder_ + "/delta.save"));
    world_.Report(Save(world_, folder_ + "/snapshot.save", {.snapshot = true}));
    PlayFrames(kFrames / 2, kFrames);
    // A game in which nothing happened would agree too.
    return fine_ && eaten_ > 10;
  }

  bool Resume() {
    ExchangeTemplates(/*write=*/false);
    world_.Report(Load(world_, folder_ + "/snapshot.save"));
    const std::uint64_t whole = world_.Hash();
    world_.Report(Load(world_, folder_ + "/delta.save"));
    if (world_.Hash() != whole) return false;
    PlayFrames(kFrames / 2, kFrames);
    return fine_;
  }

 private:
  WorldOptions Options() {
    WorldOptions options = {.modules = {modules::travel()}};
#if defined(TRAVEL_SOURCES)
    if (scripted_) options.modules = {modules::travel_scripts()};
#else
    fine_ = !scripted_;
#endif
    options.seed = 2026;
    options.on_diagnostic = [this](const Diagnostic& fault) {
      platform::WriteErrors(fault.ToString() + '\n');
      fine_ = false;
    };
    return options;
  }

  void ExchangeTemplates([[maybe_unused]] bool write) {
#if defined(TRAVEL_SOURCES)
    if (!scripted_) return;
    const Compilation compiled = CompileTemplates(
        world_.GetSchema(),
        {.template_folders = {TRAVEL_SOURCES "/entities"}, .dependency_folders = {TRAVEL_STOCK}});
    world_.Report(compiled.status);
    for (const Template& each : compiled.templates) {
      const std::string path = folder_ + '/' + each.name + ".vent";
      if (write) world_.Report(platform::StoreFile(path, EncodeTemplate(each)));
      world_.Report(world_.LoadTemplate(path));
    }
#endif
  }

  Entity Hatch() {
    const Entity moth = *world_.SpawnEntityFromTemplate("Moth", world_.Root());
    auto random = world_.RandomOf(moth);
    world_.Modify<TransformComponent>(moth)->position = {random.Uniform(-5, 5), random.Uniform(),
                                                         0};
#if defined(TRAVEL_SOURCES)
    if (scripted_) world_.Report(world_.Add(moth, ScriptComponent{.filename = "moth.lua"}));
#endif
    return moth;
  }

  void Herd() {
    std::vector<Entity> moths;
    std::vector<Entity> idle;
    std::vector<Entity> dead;
    for (const Entity child : world_.Children(world_.Root())) {
      if (const Prey* prey = world_.Get<Prey>(child))
        (prey->health > 0 ? moths : dead).push_back(child);
      if (const Hunter* bat = world_.Get<Hunter>(child); bat != nullptr && !bat->prey) {
        idle.push_back(child);
      }
    }
    for (const Entity moth : dead) world_.Destroy(moth);
    eaten_ += dead.size();
    while (moths.size() < kMoths) moths.push_back(Hatch());
    for (const Entity bat : idle) {
      world_.Modify<Hunter>(bat)->prey = moths[world_.RandomOf(bat).Next() % kMoths];
    }
  }

  /// Processors differ in a NaN's bits. A save keeps those, so this comes after the saves.
  void Spoil(int frame) {
    for (const Entity child : world_.Children(world_.Root())) {
      if (!world_.Has<Lens>(child)) continue;
      const double nothing = std::sqrt(-frame);
      *world_.Modify<Lens>(child) = {static_cast<float>(nothing), nothing};
      world_.Modify<Diary>(child)->readings["nothing"] = nothing;
    }
  }

  void PlayFrames(int first, int end) {
    for (int frame = first + 1; frame <= end; ++frame) {
      Herd();
      if (frame > kFrames / 2) Spoil(frame);
      world_.Update(1.0F / 60);
      if (frame % 100 == 0) platform::WriteOutput(Cat(frame, " ", world_.Hash(), "\n"));
    }
  }

  bool scripted_;
  std::string folder_;
  bool fine_ = true;
  std::size_t eaten_ = 0;
  World world_;
};

}  // namespace
}  // namespace travel

int main(int argc, char** argv) {
  const std::vector<std::string> words = warren::platform::Arguments(argc, argv);
  if (words.size() != 3) return 2;
  travel::Journey journey(words[0] == "all", words[2]);
  return (words[1] == "play" ? journey.Play() : journey.Resume()) ? 0 : 1;
}
