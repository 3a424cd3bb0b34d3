// Random edits, made as editors and other programs make them, against a reloader that starts
// afresh.

#include <random>
#include <set>

#include "reload/studio.h"

namespace warren::test {
namespace {

std::set<std::string> ErrorsOf(const Status& status) {
  std::set<std::string> errors;
  for (const Diagnostic& fault : status.Diagnostics()) {
    if (fault.severity == Severity::kError) errors.insert(fault.ToString());
  }
  return errors;
}

/// Whether `world` has the component as `fresh` does, if that has it at all.
template <class T>
bool Agree(const World& world, const World& fresh, const std::string& name) {
  const T* wanted = fresh.ReadTemplate<T>(name);
  const T* found = world.ReadTemplate<T>(name);
  return wanted == nullptr || (found != nullptr && Equal(*found, *wanted));
}

class RandomSaves : public Studio, public testing::WithParamInterface<unsigned> {
 protected:
  RandomSaves() {
    for (const char* name : {"entities", "parts"})
      fs::copy(fs::path(RELOAD_SOURCE_DIR) / name, folder / name);
    for (const char* name : {"A", "B", "C"})
      Write("parts/" + std::string(name) + ".yml", "Transform:");
    Write("outside/A.yml", "Transform:");
    reloader.emplace(world, Options());
  }

  ReloadOptions Options() const {
    return {.paths = {{"derby", {Path("entities")}}, {"derby_parts", {Path("parts")}}},
            .settle_seconds = 0};
  }
  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  std::string File() {
    const std::string place =
        Pick({"entities/", "entities/", "entities/x/", "parts/y/", "outside/"});
    return place + Pick({"A.yml", "B.yml", "C.yml"});
  }
  std::string Text(const std::string& file) {
    // Each has its own size, since a change that nothing announces is known by its stamp.
    ++edits_;
    const std::string number = std::to_string(edits_);
    std::string text = random_() % 2 == 0 ? "Identifier: {name: n" + number + "}"
                                          : "Transform: {position: [" + number + ", 0, 0]}";
    text += std::string(edits_ * 32, ' ') + "\n";
    if (random_() % 25 == 0) return text + "[";
    if (random_() % 8 == 0) text += "name: Nick" + fs::path(file).stem().string() + "\n";
    if (random_() % 2 == 0 && !file.ends_with("A.yml"))
      text += "Inherits: " + (file.ends_with("B.yml") ? "A" : Pick({"A", "B"}));
    return text;
  }

  void Edit() {
    const std::string file = File();
    const std::string place = Pick({"entities/x", "parts/y", "entities/link"});
    std::error_code refused;
    switch (random_() % 12) {
      case 0:
        fs::remove_all(Path(place));
        break;
      case 1:
        fs::rename(Path(place), Path(Pick({"entities/x", "parts/y", "away"})), refused);
        break;
      case 2:
        fs::create_directory_symlink(Path("outside"), Path("entities/link"), refused);
        break;
      case 3:
      case 4:
        fs::remove(Path(file));
        break;
      case 5:
      case 6:
        Write(file + ".tmp", Text(file));
        fs::rename(Path(file + ".tmp"), Path(file));
        break;
      case 7:  // Nothing announces a write through another link.
        fs::create_hard_link(Path(file), Path("twin"), refused);
        Write("twin", Text(file));
        fs::remove(Path("twin"));
        break;
      default:
        Write(file, Text(file));
    }
  }

  std::mt19937 random_{GetParam()};
  std::size_t edits_ = 0;
};

TEST_P(RandomSaves, LeaveTheWorldAsANewReloaderWould) {
  for (int step = 0; step < 40; ++step) {
    for (auto left = 1 + random_() % 3; left != 0; --left) Edit();
    for (int poll = 0; poll < 8; ++poll) reloader->Poll();
    // So that the errors are told again, if there are any.
    Write("entities/Clock.yml", "Mover: {speed: " + std::to_string(step) + "}");
    const std::set<std::string> errors = ErrorsOf(reloader->Poll().status);

    World fresh({.modules = {modules::derby()}, .on_diagnostic = [](const Diagnostic&) {}});
    const ReloadReport expected = Reloader(fresh, Options()).Poll();
    ASSERT_EQ(errors, ErrorsOf(expected.status)) << "step " << step;
    std::vector<std::string> names = expected.templates;
    if (expected.status) names.insert(names.end(), {"NickA", "NickB", "NickC"});
    for (const std::string& name : names) {
      ASSERT_TRUE(Agree<Identifier>(world, fresh, name) &&
                  Agree<TransformComponent>(world, fresh, name))
          << name << " at step " << step;
    }
    for (const Diagnostic& fault : expected.status.Diagnostics()) {
      if (fault.severity == Severity::kError && random_() % 2 == 0) fs::remove(fault.location.file);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomSaves, testing::Range(1U, 5U));

}  // namespace
}  // namespace warren::test
