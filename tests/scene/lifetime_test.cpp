#include "core/kit.h"
#include "scene_suite.module.h"
#include "warren/save.h"
#include "warren/scene.h"

namespace kit {
namespace {

constexpr float kFastFrame = 1.0F / 144;
constexpr float kHour = 3600;
constexpr float kWeek = 7 * 24 * kHour;

class LifetimeTest : public WorldTest {
 protected:
  LifetimeTest() : WorldTest(modules::scene_suite()) { Only({"CountDownLifetime"}); }

  void Play(int frames) {
    for (int frame = 0; frame < frames; ++frame) world.Update(kFastFrame);
  }
  /// Leaps to shortly before `end`, and plays on. The only entity must go within a frame of it.
  void ExpectEndAt(double end) {
    world.Update(static_cast<float>(end - world.Time() - 1));
    while (world.EntityCount() > 1 && world.Time() < end + 1) Play(1);
    EXPECT_NEAR(world.Time(), end, kFastFrame);
  }
};

TEST_F(LifetimeTest, AnHourAndAWeekEndWithinAFrameEvenAcrossASave) {
  for (const float seconds : {kHour, kWeek}) {
    const double end = world.Time() + seconds;
    Make(root, Lifetime{seconds});
    Play(1003);
    const std::uint64_t hash = world.Hash();
    ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
    EXPECT_EQ(world.Hash(), hash);
    Play(1000);
    EXPECT_FLOAT_EQ(world.Get<Lifetime>(ChildrenOf(world, root).at(0))->remaining,
                    static_cast<float>(end - world.Time()));
    ExpectEndAt(end);
  }
}

TEST_F(LifetimeTest, AWriteCountsFromThatMoment) {
  const Entity entity = Make(root, Lifetime{kWeek});
  Play(4);
  float& remaining = world.Modify<Lifetime>(entity)->remaining;
  remaining = 2;
  const double end = world.Time() + 2 + 10;
  Play(100);
  world.Modify<Lifetime>(entity)->remaining += 10;
  ExpectEndAt(end);
}

}  // namespace
}  // namespace kit
