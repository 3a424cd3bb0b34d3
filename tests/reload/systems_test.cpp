#include <limits>

#include "reload/studio.h"

namespace warren::test {
namespace {

using derby::Components::Cache;
using derby::Components::Engine;
using derby::Components::Mover;
using derby::Components::Ping;
using derby::Components::Trace;

constexpr const char* kFirstFrame = "a1 b1 g1 l1 ";
constexpr const char* kSecondFrame = "a2 n2 b2 l2 ";

std::string Library(const std::string& name) {
  return ReadAll(RELOAD_BUILD_DIR "/" + name + ".systems" RELOAD_SUFFIX);
}

std::string Frame(World& world) {
  world.Update(1);
  return std::exchange(world.Modify<Trace>(world.Root())->text, {});
}

class ReloadSystems : public Studio {
 protected:
  ReloadSystems() {
    world.Add<Trace>(world.Root());
    reloader.emplace(world, Options());
  }

  ReloadOptions Options() const {
    return {.paths = {{.module = "derby", .library = Path("game.so")}}, .settle_seconds = 0};
  }

  void Swap(const std::string& name) {
    Write("game.so", Library(name));
    EXPECT_THAT(Await().modules, ElementsAre("derby"));
    EXPECT_EQ(Heard(), "");
  }

  /// Offers a file that must be refused once, and gives the reason.
  std::string Refuse(const std::string& bytes) {
    const std::string before = Frame(world);
    Write("game.so", bytes);
    const ReloadReport report = Await();
    EXPECT_FALSE(report.status);
    EXPECT_THAT(report.modules, IsEmpty());
    EXPECT_EQ(Heard(), report.status.ToString());
    ExpectNothingMore();
    EXPECT_EQ(Frame(world), before);
    return report.status.ToString();
  }
};

TEST_F(ReloadSystems, EditedAddedAndRemovedSystemsFollow) {
  EXPECT_EQ(Frame(world), kFirstFrame);
  Swap("second");
  EXPECT_EQ(Frame(world), kSecondFrame);
  Swap("derby");
  EXPECT_EQ(Frame(world), kFirstFrame);
  ExpectNothingMore();
}

TEST_F(ReloadSystems, TheLibraryThatTheProgramWasLinkedWithIsNotLoaded) {
  reloader.emplace(world, ReloadOptions{.settle_seconds = 0});
  ExpectNothingMore();
}

TEST_F(ReloadSystems, ARebuildThatChangesNothingIsNotLoaded) {
  Swap("second");
  Write("game.so", Library("second"));
  ExpectNothingMore();
  fs::remove(Path("game.so"));
  ExpectNothingMore();
  EXPECT_EQ(Frame(world), kSecondFrame);
}

TEST_F(ReloadSystems, ANewSystemFindsAncestorsAndChangesInTheRunningWorld) {
  const Entity tank = *world.SpawnEntityFromTemplate("Tank", world.Root());
  const Entity turret = world.Find(tank, "turret");
  world.Add<Engine>(turret);
  Frame(world);
  Swap("second");
  Frame(world);
  Frame(world);
  EXPECT_EQ(world.Get<Mover>(turret)->turn, 103);
  world.Modify<Engine>(turret);
  Frame(world);
  EXPECT_EQ(world.Get<Mover>(turret)->turn, 203);
}

TEST_F(ReloadSystems, ADisabledSystemStaysSoEvenThroughALibraryThatLacksIt) {
  ASSERT_TRUE(world.SetSystemEnabled("Beta", false));
  ASSERT_TRUE(world.SetSystemEnabled("Gone", false));
  Swap("second");
  EXPECT_EQ(Frame(world), "a2 n2 l2 ");
  ASSERT_TRUE(world.SetSystemEnabled("Beta", true));
  Swap("derby");
  EXPECT_EQ(Frame(world), "a1 b1 l1 ");
}

TEST_F(ReloadSystems, AReplacementKeepsItsPlace) {
  ASSERT_TRUE(world.ReplaceSystem("Alpha", "Late"));
  EXPECT_EQ(Frame(world), "l1 b1 g1 ");
  Refuse(Library("cycle"));
  Swap("second");
  EXPECT_EQ(Frame(world), "l2 n2 b2 ");
  ASSERT_TRUE(world.SetSystemEnabled("Alpha", true));
  EXPECT_EQ(Frame(world), "l2 a2 n2 b2 ");
  Swap("derby");
  EXPECT_EQ(Frame(world), "l1 a1 b1 g1 ");
}

TEST_F(ReloadSystems, AReplacementGoesHomeWhileWhatItReplacedIsGone) {
  ASSERT_TRUE(world.ReplaceSystem("Gone", "Alpha"));
  Swap("second");
  EXPECT_EQ(Frame(world), kSecondFrame);
  Swap("derby");
  EXPECT_EQ(Frame(world), "b1 a1 l1 ");
}

TEST_F(ReloadSystems, WhatOldCodeLeftBehindOutlivesItsLibraryAndTheReloader) {
  world.Add<Cache>(world.Root());
  Swap("second");
  ASSERT_TRUE(world.SendNow(world.Root(), Ping{"ping", 1}));
  Swap("derby");
  reloader.reset();
  EXPECT_EQ(Frame(world), std::string("ping2 command2 echo1 ") + kFirstFrame);
  EXPECT_THAT(Heard(), AllOf(HasSubstr("in derby::Listener"), HasSubstr("[W0405]")));
  EXPECT_EQ(world.GetRuntimeData<Cache>(world.Root())->recall(), "2");
  if (platform::kOnWindows) return;  // There, a library that is loaded cannot be deleted.
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1) << "the copies are deleted";
}

TEST_F(ReloadSystems, HooksStayInTheProgramAndSeeTheLibrarysServices) {
  Swap("second");
  Frame(world);
  world.Add<Cache>(world.Root());
  EXPECT_EQ(world.GetRuntimeData<Cache>(world.Root())->loads, "load1 rolled 6");
}

TEST_F(ReloadSystems, EachWorldHasItsOwnSystems) {
  Swap("second");
  World other({.modules = {modules::derby()}});
  other.Add<Trace>(other.Root());
  EXPECT_EQ(Frame(other), kFirstFrame);
  Reloader late(other, Options());
  EXPECT_THAT(late.Poll().modules, ElementsAre("derby"));
  Swap("derby");
  EXPECT_EQ(Frame(world), kFirstFrame);
  EXPECT_EQ(Frame(other), kSecondFrame);
}

TEST_F(ReloadSystems, EveryKindOfLayoutChangeIsRefusedByName) {
  const std::string said = Refuse(Library("changed/derby"));
  const std::string data = "RuntimeData<derby.Components.Cache> has changed: in derby::";
  const std::vector<std::string> expected = {
      "Components::Mover, the member 'turn' was float at byte 4, and is now int at byte 4",
      "Components::Ping, the member 'loud' was absent, and is now bool at byte",
      "Stunned, the kind was sparse component, and is now component",
      "Gun, the number of 'spread' was 7, and is now 8",
      "Trace, RuntimeData was absent, and is now declared",
      data + "Swapped, the member 'x' was float at byte 0, and is now float at byte 4",
      data + "Hidden, the member 'secret_' was int at byte 0, and is now float at byte 0",
      data + "Element, the member 'values' was short",
      data + "Pointee, the member 'low' was unsigned int at byte 8, 3 bits",
      data + "Shape, the virtual function #2 was int Area(",
      data + "Mood, the value 'kCalm' was 0, and is now 2",
      data + "Base::#1, the member 'whole' was int at byte 0, and is now unsigned int"};
  for (const std::string& difference : expected) EXPECT_THAT(said, HasSubstr(difference));
  // A new default, a new type, an alias and an edited function change no layout.
  EXPECT_EQ(std::count(said.begin(), said.end(), '\n'), expected.size()) << said;
  EXPECT_THAT(said, HasSubstr("undo that or restart the program [W0557]"));
}

TEST_F(ReloadSystems, AHalfWrittenLibraryIsRefusedUntilItIsWhole) {
  const std::string whole = Library("second");
  for (const std::size_t size :
       {std::size_t{0}, std::size_t{5}, whole.size() / 2, whole.size() - 11, whole.size() - 1}) {
    EXPECT_THAT(Refuse(whole.substr(0, size)), HasSubstr("[W0555]")) << size;
  }
  // A linker may give the file its full size first, and fill it in any order.
  for (const std::size_t place : {std::size_t{0}, whole.size() / 2, whole.size() - 100}) {
    std::string holed = whole;
    holed[place] = static_cast<char>(~holed[place]);
    EXPECT_THAT(Refuse(holed), HasSubstr("[W0555]")) << place;
  }
  Swap("second");
  EXPECT_THAT(Refuse(whole.substr(0, 4096)), HasSubstr("half written"));
  EXPECT_EQ(Frame(world), kSecondFrame);
}

TEST_F(ReloadSystems, AnotherModulesLibraryIsRefused) {
  EXPECT_THAT(Refuse(Library("foreign")),
              AllOf(HasSubstr("the library of the module derby_rival"), HasSubstr("[W0556]")));
}

TEST_F(ReloadSystems, ALibraryThatNeedsWhatTheProgramLacksIsRefused) {
  EXPECT_THAT(Refuse(Library("missing")),
              AllOf(HasSubstr("it uses derby::NotInTheProgram(float)"), HasSubstr("[W0558]")));
}

TEST_F(ReloadSystems, SystemsThatCannotBeOrderedAreRefused) {
  EXPECT_THAT(Refuse(Library("cycle")),
              AllOf(HasSubstr("closes the cycle derby::Egg -> derby::Chicken"),
                    HasSubstr("faulty_systems.cpp:"), HasSubstr("[W0559]")));
}

TEST_F(ReloadSystems, APollInsideAFrameWaitsForOneOutside) {
  Write("game.so", Library("second"));
  world.GetCommands().Defer([&](World&) { EXPECT_FALSE(reloader->Poll().status); });
  EXPECT_EQ(Frame(world), kFirstFrame);
  EXPECT_THAT(Heard(), HasSubstr("[W0550]"));
  EXPECT_THAT(Await().modules, ElementsAre("derby"));
}

TEST_F(ReloadSystems, PathsForTheWrongModuleAreReported) {
  reloader.emplace(world, ReloadOptions{.paths = {{.module = "derpy"},
                                                  {.module = "derby_rival", .library = "x.so"}}});
  EXPECT_FALSE(reloader->Poll().status);
  EXPECT_THAT(Heard(), AllOf(HasSubstr("did you mean 'derby'? [W0551]"),
                             HasSubstr("add RELOADABLE to its warren_add_module [W0551]")));
}

TEST_F(ReloadSystems, ASettleTimeOutOfRangeIsReported) {
  for (const double seconds : {-1.0, 1e300, std::numeric_limits<double>::quiet_NaN()}) {
    reloader.emplace(world, ReloadOptions{.settle_seconds = seconds});
    EXPECT_FALSE(reloader->Poll().status);
    EXPECT_THAT(Heard(), HasSubstr("settle_seconds must be from 0 to 86400"));
  }
}

}  // namespace
}  // namespace warren::test
