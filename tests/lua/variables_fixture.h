#pragma once

#include "lua/stage.h"
#include "warren/save.h"

namespace stage {

class LuaVariables : public Stage {
 public:
  /// Replaces the world by a save of it, whose warnings it returns.
  std::string SaveAndLoad() {
    const std::uint64_t hash = world.Hash();
    const Result<std::string> save = SaveToMemory(world);
    EXPECT_EQ(world.Hash(), hash);
    EXPECT_TRUE(LoadFromMemory(world, *save));
    EXPECT_EQ(world.Hash(), hash);
    return save.ToString();
  }

  std::string Frame() {
    world.Update(1);
    std::string lines;
    for (const std::string& line : Printed()) lines += (lines.empty() ? "" : "\n") + line;
    return lines;
  }

  /// What `after` prints in the frame after one of `before`. A patch must do as a live edit does.
  std::string Edit(const std::string& before, const std::string& after) {
    std::string results[2];
    for (const bool live : {true, false}) {
      EXPECT_TRUE(Write("edited.lua", before));
      Attach(world.Root(), "edited.lua");
      Frame();
      if (!live) SaveAndLoad();
      EXPECT_TRUE(Write("edited.lua", after));
      results[live ? 0 : 1] = Frame();
      world.Destroy(*world.Children(world.Root()).begin());
      world.Update(0);
    }
    EXPECT_EQ(results[0], results[1]);
    return results[0];
  }

  std::uint64_t HashAfter(const std::string& script) {
    World other({.modules = {modules::stage()}});
    EXPECT_TRUE(ConfigureScripts(other, {.sources = {{"a.lua", script}}}));
    other.Add(other.Root(), ScriptComponent{"a.lua"});
    other.Update(0);
    return other.Hash();
  }
};

}  // namespace stage
