#pragma once

#include "lua/stage.h"
#include "warren/checkpoint.h"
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

  /// The hash now, and then the output, faults and hash of each of a few frames.
  std::string Future() {
    std::string story = std::to_string(world.Hash());
    for (int frame = 0; frame < 4; ++frame) {
      story += "\n" + Frame();
      story += "\n" + Heard() + std::to_string(world.Hash());
    }
    return story;
  }

  /// Returns the future, which it plays again after each of several ways back.
  std::string ExpectOneFuture() {
    const std::uint64_t hash = world.Hash();
    Checkpoint checkpoint;
    EXPECT_EQ(world.Capture(checkpoint).ToString(), "");
    EXPECT_EQ(world.Hash(), hash);
    const std::string future = Future();
    EXPECT_TRUE(world.Restore(checkpoint));
    EXPECT_EQ(Future(), future) << "in entities that lived through it";

    std::vector<Entity> all;
    for (const Entity entity : world.Children(world.Root())) all.push_back(entity);
    for (const Entity entity : all) world.Destroy(entity);
    world.Update(0);
    EXPECT_TRUE(world.Restore(checkpoint));
    EXPECT_EQ(Future(), future) << "in entities that came back";

    Checkpoint second;
    EXPECT_TRUE(world.Restore(checkpoint) && world.Capture(second) && world.Restore(second));
    EXPECT_EQ(Future(), future) << "from a checkpoint of the restored world";
    return future;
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
