// What `warren dump` and `warren diff` print. tests/save runs the verbs themselves.
#include "warren/detail/show_save.h"

#include <gmock/gmock.h>

#include "authoring/workshop.h"
#include "garage.module.h"
#include "garage_components.warren.h"
#include "garage_events.warren.h"
#include "platform/pattern.h"
#include "warren/save.h"
#include "warren/warren.h"

namespace warren::test {
namespace {

using garage::Components::Buff;
using garage::Components::Flag;
using garage::Components::GunComponent;
using garage::Events::Honk;

class ShownSave : public testing::Test {
 public:
  Entity Make(Entity parent, const char* name) {
    Identifier id;
    EXPECT_TRUE(SetField(id, "name", std::string(name)));
    return *world.SpawnEntityFromTemplate(EntityPatch(id, GunComponent()), parent);
  }

  std::string Saved(const World& from) {
    return shop.Write(std::to_string(++saves) + ".save", *SaveToMemory(from));
  }

  std::string Dump() { return *detail::ShowSave(world.GetSchema(), Saved(world)); }

  std::string DiffSince(const std::string& before) {
    return *detail::DiffSaves(world.GetSchema(), before, Saved(world));
  }

  Workshop shop;
  int saves = 0;
  World world{{.modules = {modules::garage()}}};
  Entity root = world.Root();
};

TEST_F(ShownSave, TimesAreThoseThatTheGameAskedFor) {
  for (int frame = 0; frame < 1920; ++frame) world.Update(1.0F / 60);
  for (const float lifetime : {3.0F, 0.7F, 0.001F, 3600.25F}) {
    ASSERT_TRUE(world.Add(root, Buff(), lifetime));
  }
  world.Events().RegisterEvent(Honk(), {.delay = 0.3F});
  const std::string text = Dump();
  for (const char* part : {"time: 32\n", "~expiry: 35}", "~expiry: 32.7}", "~expiry: 32.001}",
                           "~expiry: 3632.25}", "due: 32.3\n"}) {
    EXPECT_THAT(text, testing::HasSubstr(part));
  }
}

TEST_F(ShownSave, ALongGamesTimesKeepTheirFractions) {
  world.Update(1e6F);
  world.Update(0.25F);
  EXPECT_THAT(Dump(), testing::HasSubstr("time: 1000000.25\n"));
}

TEST_F(ShownSave, TimesThatRoundAlikeStillDiffer) {
  // Whatever the step, the flag ends and the event is due at 4, and the world stops at about 2.
  const auto play = [&](float step, float extra) {
    World game({.modules = {modules::garage()}});
    game.Update(step);
    EXPECT_TRUE(game.Add(game.Root(), Flag(), 4 - step));
    game.Events().RegisterEvent(Honk(), {.delay = 4 - step});
    game.Update(2 - step);
    game.Update(extra);
    return Saved(game);
  };
  const std::string first = play(1, 0);
  const auto diff = [&](const std::string& second) {
    return *detail::DiffSaves(world.GetSchema(), first, second);
  };
  EXPECT_EQ(diff(play(1, 0)), "");
  EXPECT_EQ(diff(play(1, 0.1F)), "~ time: 2 -> 2.1\n");
  EXPECT_THAT(diff(play(1, 1e-6F)), testing::StartsWith("~ time: 2 -> 2.00000099"));
  const std::string text = diff(play(0.5F, 0));
  EXPECT_THAT(text, warren::test::HasPattern("Flag.~expiry: 3.99999[0-9]* -> 3.999996[0-9]*\n"));
  EXPECT_THAT(text, warren::test::HasPattern("\n- [^\n]*\"due\": 3.99999"));
  EXPECT_THAT(text, warren::test::HasPattern("\n[+] [^\n]*\"due\": 3.999996"));
}

TEST_F(ShownSave, AMovedSubtreeIsOneMoveWithItsFieldChanges) {
  const Entity chest = Make(root, "chest");
  const Entity hero = Make(root, "hero");
  Make(hero, "cloak");
  const Entity sword = Make(chest, "sword");
  Make(sword, "gem");
  const Entity gem = Make(sword, "gem");
  const std::string before = Saved(world);
  ASSERT_TRUE(world.SetParent(sword, hero));
  world.Modify<GunComponent>(sword)->ammo = 3;
  world.Modify<GunComponent>(gem)->ammo = 4;
  EXPECT_EQ(DiffSince(before),
            "~ /chest/sword moved to /hero/sword\n"
            "~ /chest/sword GunComponent.ammo: 10 -> 3\n"
            "~ /chest/sword/gem[1] GunComponent.ammo: 10 -> 4\n");
}

TEST_F(ShownSave, NamesakesAndTheNamelessAreNotTakenForMoves) {
  const Entity chest = Make(root, "chest");
  const Entity hero = Make(root, "hero");
  const Entity moving[] = {Make(chest, "coin"), Make(chest, "coin"), Make(chest, "")};
  const std::string before = Saved(world);
  for (const Entity entity : moving) ASSERT_TRUE(world.SetParent(entity, hero));
  EXPECT_EQ(DiffSince(before),
            "- /chest/coin\n- /chest/coin[1]\n- /chest/_\n"
            "+ /hero/coin\n+ /hero/coin[1]\n+ /hero/_\n");
}

}  // namespace
}  // namespace warren::test
