#pragma once

#include "core/kit.h"
#include "save_suite.module.h"
#include "warren/save.h"

namespace kit {

class SaveTest : public WorldTest {
 public:
  SaveTest() : WorldTest(modules::save_suite()) {}

  Entity Tank(Entity parent) { return *world.SpawnEntityFromTemplate("Tank", parent); }
  /// Replaces the world with a save, and returns the root's first child.
  Entity Restore(const std::string& bytes) {
    EXPECT_THAT(Codes(LoadFromMemory(world, bytes)), IsEmpty());
    return ChildrenOf(world, root).at(0);
  }
  Entity RoundTrip(bool snapshot = false) {
    return Restore(*SaveToMemory(world, {.snapshot = snapshot}));
  }
  void Define(const EntityPatch& patch) {
    ASSERT_TRUE(world.AddTemplate(patch.ToTemplate("Unit")));
  }
  Entity Unit() { return *world.SpawnEntityFromTemplate("Unit", root); }
  std::vector<std::string> NamesUnder(Entity parent) {
    std::vector<std::string> names;
    for (const Entity child : world.Children(parent))
      names.emplace_back(world.Get<Identifier>(child)->name);
    return names;
  }
};

}  // namespace kit
