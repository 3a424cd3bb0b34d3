#pragma once

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "stage.module.h"
#include "stage.warren.h"
#include "warren/lua.h"
#include "warren/warren.h"

namespace stage {

// NOLINTBEGIN(google-build-using-namespace): the tests are written as a game would be.
using namespace warren;
using namespace Components;
// NOLINTEND(google-build-using-namespace)
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A world whose scripts come from memory. A test fails if it leaves a diagnostic unread.
class Stage : public testing::Test {
 public:
  Stage() {
    options.max_instructions = 400'000;
    options.max_memory_bytes = std::size_t{1} << 20U;
    options.on_print = [this](std::string_view line) { printed.emplace_back(line); };
  }
  ~Stage() override { EXPECT_EQ(Heard(), ""); }

  /// Supplies or edits a script.
  Status Write(const std::string& filename, const std::string& text) {
    options.sources[filename] = text;
    return ConfigureScripts(world, options);
  }

  /// A new child that has a `Tally`, a `Bag` and the script of that name.
  Entity Attach(Entity parent, const std::string& filename) {
    const Entity entity = world.Create(parent);
    ScriptComponent script;
    EXPECT_TRUE(SetField(script, "filename", filename));
    EXPECT_TRUE(world.Add(entity, Tally{}) && world.Add(entity, Bag{}) &&
                world.Add(entity, script));
    return entity;
  }

  /// The same for a new script with this text.
  Entity Make(const std::string& text, Entity parent = {}) {
    const std::string filename = "s" + std::to_string(options.sources.size()) + ".lua";
    EXPECT_TRUE(Write(filename, text));
    return Attach(parent ? parent : world.Root(), filename);
  }

  /// Runs statements once, on a new entity, which becomes `last`. Returns what was reported.
  std::string Do(const std::string& statements) {
    last = Make("function Start() " + statements + " end");
    world.Update(0);
    return Heard();
  }

  /// The text of the diagnostics since the last call.
  std::string Heard() { return std::exchange(heard, {}); }
  std::vector<std::string> Printed() { return std::exchange(printed, {}); }
  std::int64_t CountOf(Entity entity) const { return world.Get<Tally>(entity)->count; }

  ScriptOptions options;
  std::string heard;
  std::vector<std::string> printed;
  World world{{.modules = {modules::stage()},
               .on_diagnostic = [this](const Diagnostic& one) { heard += one.ToString() + '\n'; }}};
  Entity last;
};

}  // namespace stage
