#include <memory>

#include "core/thread_executor.h"
#include "replay/habitat.h"
#include "warren/determinism.h"
#include "warren/save.h"

namespace kit {
namespace {

TEST(RecorderTest, RecordingChangesNothingThatTheWorldComputes) {
  Habitat plain(30);
  Habitat recorded(30);
  Recorder recorder = *Recorder::Start(recorded.world, {.seconds = 0.5});
  for (int turn = 0; turn < 4; ++turn) {
    plain.Run(25);
    recorded.Run(25);
    ASSERT_TRUE(recorder.Seek(recorder.FirstFrame()));
    ASSERT_TRUE(recorder.Seek(recorder.LastFrame()));
    ASSERT_TRUE(recorder.SaveToMemory());
    ASSERT_EQ(recorded.world.Hash(), plain.world.Hash()) << turn;
  }
}

TEST(RecorderTest, TheCheckFindsNothingInAGameThatRepeatsOnAnyThreads) {
  ThreadExecutor threads(3);
  Habitat live(100, &threads);
  live.Run(30);
  const std::optional<Divergence> found = *CheckDeterminism(live.world, {.frames = 40});
  EXPECT_FALSE(found) << found->ToString();
}

TEST(RecorderTest, ItKeepsTheSecondsThatWereAskedFor) {
  Habitat live(5);
  Recorder recorder = *Recorder::Start(live.world, {.seconds = 1});
  live.Run(400);
  EXPECT_EQ(recorder.LastFrame(), 400U);
  EXPECT_THAT(recorder.FirstFrame(), testing::AllOf(testing::Ge(280U), testing::Le(340U)));
  EXPECT_THAT(Codes(recorder.Seek(100)), ElementsAre("W0543"));
  EXPECT_THAT(Codes(Recorder::Start(live.world, {.seconds = -1})), ElementsAre("W0545"));
}

TEST(RecorderTest, UnloadedSectionsMakeTheAutomaticHashesRarer) {
  const auto recording = [](std::size_t stored_bytes, std::uint32_t frames_per_hash) {
    World world({.modules = {modules::save()}});
    world.Create(world.Root(), SectionState{.stored = std::string(stored_bytes, 'x')});
    Recorder recorder = *Recorder::Start(world, {.frames_per_hash = frames_per_hash});
    for (int frame = 0; frame < 12; ++frame) world.Update(1);
    return *recorder.SaveToMemory();
  };
  EXPECT_TRUE(recording(1000, 0) == recording(1000, 1));
  EXPECT_TRUE(recording(1'200'000, 0) == recording(1'200'000, 3));
  EXPECT_FALSE(recording(1'200'000, 0) == recording(1'200'000, 1));
}

TEST(RecorderTest, ItsMemoryIsBounded) {
  constexpr std::size_t kLimit = 2 << 20;
  Habitat live;
  const Entity entity = live.world.Create(live.world.Root(), Label{});
  Recorder recorder = *Recorder::Start(live.world, {.max_bytes = kLimit});
  for (int frame = 0; frame < 500; ++frame) {
    live.world.Set(entity, Label{std::string(20000, 'x'), {frame}});
    live.Run(1);
    ASSERT_LE(recorder.Bytes(), kLimit) << frame;
  }
  EXPECT_THAT(live.codes, ElementsAre("W0544"));
  ASSERT_TRUE(recorder.Seek(490));
  EXPECT_THAT(live.world.Get<Label>(entity)->numbers, ElementsAre(489));
  EXPECT_EQ(Recorder::Start(live.world, {.max_bytes = 1000})->Bytes(), 0U);
  EXPECT_THAT(live.codes, ElementsAre("W0544", "W0544"));
}

TEST(RecorderTest, ItGoesOnOnceTheWorldFitsAgain) {
  Habitat live;
  Recorder recorder = *Recorder::Start(live.world, {.seconds = 1, .max_bytes = 1 << 20});
  const Entity crowd = live.world.Create(live.world.Root());
  for (int i = 0; i < 5000; ++i) live.world.Create(crowd, Label{std::string(200, 'x'), {}});
  live.Run(100);
  EXPECT_EQ(recorder.FirstFrame(), recorder.LastFrame());
  live.world.Destroy(crowd);
  live.Run(30);
  EXPECT_LT(recorder.FirstFrame(), 110U);
}

TEST(RecorderTest, ThreadsPlayWhatOneThreadRecorded) {
  ThreadExecutor threads(3);
  Habitat live(200);
  Recorder recorder = *Recorder::Start(live.world);
  live.Run(20);
  Habitat other(0, &threads);
  EXPECT_EQ(Playback::OpenFromMemory(other.world, *recorder.SaveToMemory())->Play().ToString(), "");
  EXPECT_EQ(other.world.Hash(), live.world.Hash());
  EXPECT_GT(threads.TasksRun(), 0U);
}

TEST(RecorderTest, PlaybackStopsAtTheFirstFrameThatDiffers) {
  Habitat live(5);
  Recorder recorder = *Recorder::Start(live.world);
  live.Run(20);
  Habitat other;
  Playback playback = *Playback::OpenFromMemory(other.world, *recorder.SaveToMemory());
  ASSERT_TRUE(playback.Play(7));
  other.world.Add<Actor>(other.world.Root());
  const Status played = playback.Play();
  EXPECT_THAT(Codes(played), ElementsAre("W0542"));
  EXPECT_THAT(played.ToString(), HasSubstr("frame 8"));
  EXPECT_EQ(playback.FramesLeft(), 12U);
}

TEST(RecorderTest, AnEditOfATemplateIsPlayedOrStartsTheFile) {
  Habitat live;
  live.world.SpawnEntityFromTemplate("Shadowed", live.world.Root());
  Recorder whole = *Recorder::Start(live.world);
  Recorder recent = *Recorder::Start(live.world, {.seconds = 10});
  const Template edited = EntityPatch(Health{5}).ToTemplate("Shadowed");
  live.Run(5);
  ASSERT_TRUE(live.world.ReloadTemplates({edited}));
  live.Run(5);
  Habitat other;
  for (const auto& [recorder, frames] : {std::pair(&whole, 10U), std::pair(&recent, 4U)}) {
    Playback playback = *Playback::OpenFromMemory(other.world, *recorder->SaveToMemory());
    EXPECT_EQ(playback.FramesLeft(), frames);
    EXPECT_EQ(playback.Play().ToString(), "");
    EXPECT_EQ(other.world.Hash(), live.world.Hash());
  }
}

TEST(RecorderTest, ItMayOutliveItsWorld) {
  auto live = std::make_unique<Habitat>(3);
  Recorder recorder = *Recorder::Start(live->world);
  live->Run(3);
  live.reset();
  EXPECT_THAT(Codes(recorder.Seek(1)), ElementsAre("W0543"));
}

}  // namespace
}  // namespace kit
