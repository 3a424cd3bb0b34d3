// Where an edit of a template is written, how it looks there, and when it is refused.

#include <gmock/gmock.h>

#include <filesystem>
#include <numbers>

#include "authoring/editing/bench.h"
#include "platform/host.h"
#include "warren/math.h"

namespace atelier {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using warren::TransformComponent;

constexpr std::string_view kWagon = R"(Stats: {points: 7}  # sturdy
Sight: {target: wheel}
Children:
  - Identifier: {name: wheel}
    Stats:
      points: 4
)";
constexpr std::string_view kYard = R"(Children:
  # The first.
  - Inherits: Wagon
    Identifier: {name: west}
  - Inherits: Wagon
    Identifier: {name: east}
)";

class TemplateEdit : public testing::Test, public Bench {
 public:
  enum : std::uint32_t { kTop, kWest, kWestWheel, kEast, kEastWheel, kNew };

  TemplateEdit() {
    Write("Wagon.yml", kWagon);
    Write("Level.yml", kYard);
  }
  static EntityEdit Points(std::uint32_t node, int points) {
    return {.node = node, .components = {With(Stats{.points = points})}};
  }
};

TEST_F(TemplateEdit, AValueGoesWhereItWasSetAndItsOtherHeirsFollow) {
  const auto planned = Plan({{Points(kEastWheel, 9)}});
  ASSERT_EQ(planned->files.size(), 1U);
  EXPECT_EQ(planned->files[0].hunks.at(0).line, 6U);
  EXPECT_THAT(planned->files[0].hunks.at(0).removed, ElementsAre("      points: 4"));
  EXPECT_THAT(planned->files[0].hunks.at(0).added, ElementsAre("      points: 9"));
  EXPECT_THAT(planned->destinations, ElementsAre("Level", "Wagon"));
  EXPECT_EQ(planned->templates.size(), 2U);
  EXPECT_EQ(Read("Wagon.yml"), kWagon);
  ASSERT_TRUE(warren::WriteEdit(*planned));
  EXPECT_EQ(ValueOf<Stats>(kWestWheel).points, 9);
  EXPECT_EQ(Read("Level.yml"), kYard);
}

TEST_F(TemplateEdit, InTheLevelItIsAnOverrideOfThatEntityAlone) {
  ASSERT_EQ(Save({Points(kWest, 1), Points(kWestWheel, 9)}), "");
  EXPECT_EQ(Read("Level.yml"), R"(Children:
  # The first.
  - Inherits: Wagon
    Identifier: {name: west}
    Stats: {points: 1}
    Overrides:
      - EntityWithID: ./wheel
        Stats: {points: 9}
  - Inherits: Wagon
    Identifier: {name: east}
)");
  EXPECT_EQ(Read("Wagon.yml"), kWagon);
}

TEST_F(TemplateEdit, APlacedEntityInheritsItsTemplateAndTurnsInDegrees) {
  const TransformComponent pose = {{1, 0, 2.5F},
                                   warren::AxisAngle({0, 1, 0}, std::numbers::pi_v<float> / 4)};
  ASSERT_EQ(Save({{.node = kNew,
                   .parent = kTop,
                   .before = kEast,
                   .base = "Wagon",
                   .components = {With(Called("middle")), With(pose)}},
                  {.node = kNew + 1, .parent = kNew, .heir = kNew, .base_node = 1}}),
            "");
  EXPECT_THAT(Read("Level.yml"), HasSubstr(R"(west}
  - Inherits: Wagon
    Identifier: {name: middle}
    Transform: {position: [1, 0, 2.5], rotation: {euler: [0, 45, 0]}}
  - Inherits: Wagon
)"));
}

TEST_F(TemplateEdit, ARenameIsStatedAndTakesReferencesAndOverridesAlong) {
  ASSERT_EQ(Save({Points(kEastWheel, 2)}), "");
  ASSERT_EQ(Save({{.node = kEastWheel, .components = {With(Called("rim"))}}}, "Wagon"), "");
  EXPECT_EQ(Read("Wagon.yml"), R"(Stats: {points: 7}  # sturdy
Sight: {target: rim}
Children:
  - Identifier: {name: rim}
    Stats:
      points: 4
    RenamedFrom: wheel
)");
  EXPECT_THAT(Read("Level.yml"), HasSubstr("EntityWithID: ./rim"));
}

TEST_F(TemplateEdit, ChildrenAreReorderedMovedAndDeleted) {
  ASSERT_EQ(Save({{.node = kEast, .parent = kTop, .before = kWest}}), "");
  EXPECT_EQ(Compiled().patch.nodes[1].name, "east");
  ASSERT_EQ(Save({{.node = 3, .parent = 1}, {.node = 2, .remove = true}}), "");
  EXPECT_EQ(Read("Level.yml"), R"(Children:
  # The first.
  - Inherits: Wagon
    RemoveChildren: [wheel]
    Identifier: {name: east}
    Sight: {target: ~}
    Children:
      - Inherits: Wagon
        Identifier: {name: west}
)");
}

TEST_F(TemplateEdit, WhatSharedAnEditedAnchorKeepsItsValue) {
  Write("Level.yml", "Children:\n- Stats: &s {points: 1, speed: 2}\n- Stats: *s\n- Stats: *s\n");
  ASSERT_EQ(Save({{.node = 1, .components = {With(Stats{5, 2})}},
                  {.node = 3, .components = {With(Stats{6, 2})}}}),
            "");
  EXPECT_EQ(Read("Level.yml"),
            "Children:\n- Stats: {points: 5, speed: 2}\n- Stats: &s {points: 1, speed: 2}\n"
            "- Stats: {<<: *s, points: 6}\n");
}

TEST_F(TemplateEdit, Utf16AndMixedLineEndingsStayAsTheyWere) {
  const auto wide = [](std::string_view text) {
    std::string bytes = "\xFF\xFE";
    for (const char c : text) bytes += {c, '\0'};
    return bytes;
  };
  Write("Level.yml", wide("Stats:\r\n  speed: 1\n  points: 3\r# end"));
  ASSERT_EQ(Save({{.components = {With(Stats{4, 1, "x"})}}}), "");
  EXPECT_EQ(Read("Level.yml"), wide("Stats:\r\n  speed: 1\n  points: 4\r\n  label: x\r# end"));
}

TEST_F(TemplateEdit, AFileThatHasChangedSinceItWasReadIsNotWritten) {
  const auto planned =
      Plan({{Points(kWest, 1), Points(kWestWheel, 2), {.components = {With(Fragile{})}}}});
  ASSERT_EQ(planned->files.size(), 2U);
  const warren::Template old = Compiled();
  Write("Wagon.yml", "Stats: {points: 8}\n");
  EXPECT_THAT(warren::WriteEdit(*planned).ToString(),
              HasSubstr("Wagon.yml: error: this file has changed on disk"));
  EXPECT_EQ(Read("Level.yml"), kYard);
  const warren::ModuleTemplates module = {Types(), options};
  EXPECT_THAT(PlanEdit({&module, 1}, old, {{Points(kWest, 1)}}).ToString(), HasSubstr("W0233"));
}

TEST_F(TemplateEdit, AnEditThatWouldNotCompileOrWouldMissIsRefused) {
  EXPECT_THAT(Save({Points(kWest, -1)}), HasSubstr("W0212"));
  ASSERT_EQ(Save({Points(kWest, 1)}), "");
  // In the base, the level's own value would hide it.
  ASSERT_EQ(Save({Points(kWest, 2)}, "Wagon"), "");
  EXPECT_EQ(ValueOf<Stats>(kWest).points, 2);
  const std::string level = Read("Level.yml");
  Write("Heir.yml", "Inherits: Level\nOverrides: [{EntityWithID: east, Fragile: }]\n");
  EXPECT_THAT(Save({{.node = kEast, .remove = true}}), HasSubstr("Heir.yml:2"));
  Write("Heir.yml", "Inherits: Level\nChildren: [{Identifier: {name: east}, Fragile: }]\n");
  EXPECT_THAT(Save({{.node = kEast, .components = {With(Called("far"))}}}),
              HasSubstr("a second one"));
  EXPECT_THAT(Save({{.node = kWest, .parent = kWestWheel}}), HasSubstr("inside itself"));
  EXPECT_THAT(Save({{.node = 99}}), HasSubstr("W0232"));
  EXPECT_EQ(Read("Level.yml"), level);
  EXPECT_EQ(Read("Wagon.yml"), kWagon);
}

TEST_F(TemplateEdit, NothingIsWrittenOutsideTheModulesFolders) {
  const std::string outside = Write("@theirs/Wagon.yml", kWagon);
  std::filesystem::remove(Path("Wagon.yml"));
  options.dependency_folders = {Path("@theirs")};
  ASSERT_EQ(Save({Points(kWest, 1)}, {}), "");
  EXPECT_THAT(Read("Level.yml"), HasSubstr("points: 1"));

  const warren::ModuleTemplates module = {Types(), options};
  for (const char* name : {"../Out", "/tmp/Out", "", "a//b", ".hidden", "a\\b", "warren/Mine"})
    EXPECT_THAT(warren::PlanNewTemplate({&module, 1}, name, {}).ToString(), HasSubstr("W0232"))
        << name;
  EXPECT_THAT(warren::PlanNewTemplate({&module, 1}, "Level", {}).ToString(), HasSubstr("W0218"));
  ASSERT_TRUE(warren::WriteEdit(*warren::PlanNewTemplate({&module, 1}, "maps/Cave", "Wagon")));
  EXPECT_EQ(Read("maps/Cave.yml"), "Inherits: Wagon\n");

  std::filesystem::remove(Path("Level.yml"));
  warren::test::MakeLink(outside, Path("Level.yml"));
  options.dependency_folders.clear();
  std::filesystem::remove(Path("maps/Cave.yml"));
  EXPECT_THAT(Save({Points(kTop, 1)}), HasSubstr("outside the template folders"));
  EXPECT_EQ(Read("@theirs/Wagon.yml"), kWagon);
}

}  // namespace
}  // namespace atelier
