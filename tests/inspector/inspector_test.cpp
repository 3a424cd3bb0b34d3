#include "warren/inspector.h"
#include "platform/pattern.h"

#include <gmock/gmock.h>

#include <cstdio>
#include <optional>

#include "warren/warren.h"

namespace {

using testing::HasSubstr;
using warren::Inspector;
using warren::World;

#include "examples.inc"

std::uint16_t PortOf(const Inspector& inspector) {
  return std::stoi(inspector.Address().substr(inspector.Address().rfind(':') + 1));
}

TEST(InspectorTest, EachHasItsOwnLoopbackAddressAndToken) {
  World first;
  World second;
  const Inspector a = *Inspector::Start(first);
  const Inspector b = *Inspector::Start(second);
  EXPECT_THAT(a.Address(),
              warren::test::HasPattern("^http://127\\.0\\.0\\.1:[0-9]+/[0-9a-f]{32}/$"));
  EXPECT_NE(PortOf(a), PortOf(b));
  EXPECT_NE(a.Address().substr(a.Address().size() - 33),
            b.Address().substr(b.Address().size() - 33));
}

TEST(InspectorTest, ATakenPortIsRefusedAndAFreedOneServes) {
  World first;
  World second;
  std::optional<Inspector> holder = *Inspector::Start(first);
  const std::uint16_t port = PortOf(*holder);
  EXPECT_THAT(Inspector::Start(second, {.port = port}).ToString(), HasSubstr("W0801"));
  holder.reset();
  EXPECT_EQ(PortOf(*Inspector::Start(second, {.port = port})), port);
}

TEST(InspectorTest, AWorldHasOneAtATime) {
  World world;
  {
    const Inspector inspector = *Inspector::Start(world);
    EXPECT_THAT(Inspector::Start(world).ToString(), HasSubstr("W0802"));
  }
  world.Update(0);
  EXPECT_TRUE(Inspector::Start(world));
}

TEST(InspectorTest, ItMayOutliveItsWorld) {
  auto world = std::make_unique<World>();
  Inspector inspector = *Inspector::Start(*world, {.paused = true});
  EXPECT_FALSE(inspector.Poll());
  world.reset();
}

TEST(InspectorTest, PollingFromInsideTheWorldIsReported) {
  std::string codes;
  World world({.on_diagnostic = [&](const warren::Diagnostic& fault) { codes += fault.code; }});
  Inspector inspector = *Inspector::Start(world);
  ASSERT_TRUE(world.Observe<warren::Identifier>(
      {.on_attach = [&](warren::Entity, const warren::Identifier&) { inspector.Poll(); }}));
  world.Add(world.Root(), warren::Identifier{});
  EXPECT_EQ(codes, "W0803");
}

TEST(InspectorTest, TheManualsLoopAdvancesTheWorld) {
  World world;
  int frames = 0;
  Play(world, [&] { return frames++ < 30; });
  EXPECT_NEAR(world.Time(), 0.5, 1e-6);
}

}  // namespace
