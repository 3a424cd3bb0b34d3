// Random edits to a small project whose few names collide in every way.

#include <cstdlib>
#include <random>

#include "authoring/mirror.h"

namespace warren::test {
namespace {

class RandomEditor {
 public:
  explicit RandomEditor(unsigned seed) : random_(seed), careless_(seed % 2 == 0) {
    TemplateOptions& options = project_.shop.options;
    options.allow_unknown = seed % 3 == 0;
    options.template_folders.push_back(project_.shop.Path(seed % 5 == 0 ? "x" : "@more"));
    options.dependency_folders.push_back(project_.shop.Path("@deeper"));
    project_.Write("@defaults.yml", "{}");
    for (const char* name : {"A", "B", "C", "D", "E", "F"})
      project_.Write("@deeper/" + std::string(name) + ".yml", "Health:");
    for (int i = 0; i < 12; ++i) Write(File(), Text());
  }

  void Run(int steps) {
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      project_.Update();
      if (testing::Test::HasFailure()) ADD_FAILURE() << "after:\n" << story_;
      if (!careless_ && Mend()) continue;
      for (auto edits = 1 + random_() % 2; edits != 0; --edits) Edit();
    }
  }

 private:
  bool OneIn(unsigned count) { return random_() % count == 0; }
  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  std::string Leaf() { return Pick({"A", "B", "C", "D", "E", "F"}); }
  std::string Folder() { return Pick({"", "", "", "x/", "y/", "x/y/", "@more/", "@dependency/"}); }
  std::string File() {
    std::string path = Folder();
    path += Leaf();
    return path + (careless_ && OneIn(4) ? Pick({".yaml", ".txt", ".yml.bak"}) : ".yml");
  }
  std::string Name() {
    std::string name = Leaf();
    if (!OneIn(careless_ ? 2 : 12)) return name;
    if (OneIn(2)) return Pick({"x/", "y/", "x:", "more:", "deeper:"}) + name;
    return Pick({"a", "b", "A.yml", "C.vent", "Nick", "Nik", "x:Nick"});
  }

  std::string Text() {
    if (careless_ && OneIn(12)) return Pick({"", "[", "- Flag:\n- Lamp:", "~Merge:\nFlag:"});
    std::string text = "Health: {max: " + std::to_string(1 + random_() % 900) + "}\n";
    if (OneIn(2)) {
      text += "Inherits: [" + Name();
      text += OneIn(4) ? ", " + Name() + "]\n" : "]\n";
    }
    if (OneIn(8)) text += "name: " + (careless_ && OneIn(2) ? Name() : "Nick") + "\n";
    if (OneIn(4)) {
      text += "Gun: {target: top}\nChildren: [{Identifier: {name: top}}]\n";
    } else if (OneIn(3)) {
      text += "Gun: {shell: '" + Name() + "'}\n";
    } else if (OneIn(4)) {
      text += "Children: [{Inherits: '" + Name() + "'}]\n";
    }
    if (OneIn(4))
      text += "Lists: {texts: " + Pick({"[a]", "{append: [b]}", "{remove: [a]}"}) + "}\n";
    if (OneIn(5)) text += "Buff: " + Pick({"[kind: a, kind: b]", "{remove: [kind: a]}"}) + "\n";
    if (OneIn(6)) text += "Model: {name: " + Pick({"m.gltf", "n/m.gltf", "arm.gltf"}) + "}\n";
    if (OneIn(careless_ ? 3 : 10)) {
      text += Pick({"RemoveChildren: top", "flag:", "Flog:", "Wheel:", "RemoveComponents: Axle",
                    "Overrides: [{EntityWithID: top, Lamp: }]"});
    }
    return text;
  }

  void Write(const std::string& name, const std::string& text) {
    story_ += "write " + name + "\n" + text + "\n";
    project_.Write(name, text);
  }
  void Remove(const std::string& name) {
    story_ += "remove " + name + "\n";
    project_.Remove(name);
  }
  void Rename(const std::string& from, const std::string& to) {
    story_ += "rename " + from + " " + to + "\n";
    project_.Rename(from, to);
  }

  /// Takes away the files that have errors. False if none has.
  bool Mend() {
    const Status faults = project_.compiler->Faults();
    for (const Diagnostic& fault : faults.Diagnostics()) {
      if (fault.severity != Severity::kError) continue;
      const std::string name = "@" + fault.location.file.substr(project_.shop.Path("@").size());
      if (name == "@defaults.yml") {
        Write(name, "{}");
      } else if (name.ends_with(".yml")) {
        Remove(name);
      } else {
        Write(name + "/Filler.yml", "Flag:");
      }
    }
    return !faults;
  }

  void Edit() {
    const std::string file = File();
    const std::string model = Pick({"@models/m.gltf", "@models/n/m.gltf", "@models/arm.gltf"});
    const std::string folder = Pick({"x", "y", "x/y", "@more", "@dependency", "@models/n"});
    switch (random_() % 20) {
      case 0:
        return OneIn(2) ? Remove(folder) : Rename(folder, Pick({"x", "y", "@dependency/x"}));
      case 1:
        if (OneIn(2)) return Write("@defaults.yml", Pick({"{}", "Health: {regen: 0.1}"}));
        return Write("@defaults.yml", Pick({"{}", "Gun: {shell: A}", "Gun: {target: top}", "Gn:"}));
      case 2:
        return Write(model, OneIn(5) ? "{" : ModelWith(Pick({"top", "pole"})));
      case 3:
        return OneIn(2) ? Remove(model) : Write("@defaults.yml", "{}");
      case 4:
      case 5:
        return Rename(file, File());
      case 6:
      case 7:
      case 8:
      case 9:
        return Remove(file);
      default:
        return Write(file, Text());
    }
  }

  std::mt19937 random_;
  /// Whether it makes more mistakes, and leaves them.
  bool careless_;
  Mirror project_;
  std::string story_;
};

TEST(RandomEdits, UpdatesAddUpToAWholeCompilation) {
  const char* given = std::getenv("WARREN_EDIT_SEEDS");
  const unsigned long seeds = given != nullptr ? std::strtoul(given, nullptr, 10) : 10;
  for (unsigned seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomEditor(seed).Run(60);
  }
}

}  // namespace
}  // namespace warren::test
