// Who changed a field, the check of determinism, zones, and the examples of docs/debugging.md.

#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "core/kit.h"
#include "core/thread_executor.h"
#include "generator/workspace.h"
#include "replay_suite.module.h"
#include "warren/determinism.h"
#include "warren/introspection.h"
#include "warren/profiler.h"
#include "warren/recording.h"
#include "web.warren.h"

namespace kit {
namespace {

/// What no checkpoint holds.
int leak = 0;

struct Shoot : System {
  struct Inputs {
    Required<Target> target;
    Required<EventManagerHandle, FromSelfOrParents> events;
    Optional<Selected> sloppy;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    inputs.events->handle->RegisterEventWithEntity(inputs.target->entity,
                                                   Damage{inputs.sloppy.Exists() ? ++leak : 7});
  }
};

struct Bleed : System {
  struct Inputs {
    Required<EntityID> self;
  };
  struct Outputs {
    Required<Health> health;
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Damage& damage) {
    if ((outputs.health.Modify().points -= damage.amount) == 86)
      outputs.commands.Add(*inputs.self, Probe{1});
  }
};

struct Count : System {
  struct Inputs {
    Optional<Burning> sloppy;
  };
  struct Outputs {
    Required<Counter> counter;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    int& count = outputs.counter.Modify().count;
    count += inputs.sloppy.Exists() && count == 3 ? ++leak : 1;
  }
};

struct Notice : System {
  struct Inputs {
    Changed<Health, FromLink<&web::Components::Aim::who>> watched;
  };
  struct Outputs {
    Required<Fuel> times;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    ++outputs.times.Modify().litres;
  }
};

struct Seep : System {
  struct Inputs {};
  struct Outputs {
    Required<Padded> padded;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    Padded& padded = outputs.padded.Modify();
    padded.value = std::exchange(padded.cache, ++leak);
  }
};

#include "examples.inc"

class DebuggingTest : public WorldTest {
 public:
  DebuggingTest() : WorldTest(modules::replay_suite()) { leak = 0; }
  ~DebuggingTest() override { Said(); }

  void Run(int frames) {
    for (int frame = 0; frame < frames; ++frame) world.Update(0.1F);
  }

  Entity hero = Make(root, Identifier{"hero"}, Health{}, Counter{});
  Entity gunner = Make(root, Target{hero});
  FieldAddress points = {hero, &TypeOf<Health>(), "points"};
};

std::vector<std::string> Texts(const std::vector<FieldChange>& changes) {
  std::vector<std::string> texts;
  texts.reserve(changes.size());
  for (const FieldChange& change : changes) texts.push_back(change.ToString());
  return texts;
}

TEST_F(DebuggingTest, AWatchAndARecordingNameTheSameAuthors) {
  std::vector<FieldChange> changes;
  FieldWatch watch =
      *FieldWatch::Create(world, points, [&](const FieldChange& each) { changes.push_back(each); });
  Recorder recorder = *Recorder::Start(world);
  Run(1);
  world.Modify<Health>(hero)->points = 50;
  world.Destroy(gunner);
  world.SetLifetime<Health>(hero, 0.25F);
  Run(5);
  const std::vector<std::string> texts = Texts(changes);
  EXPECT_THAT(texts, ElementsAre(testing::AllOf(testing::StartsWith("frame 1: "),
                                                HasSubstr("Bleed::OnEvent(Damage), sent by "),
                                                testing::EndsWith("Shoot: 100 -> 93")),
                                 "frame 1: the host: 93 -> 50",
                                 testing::AllOf(testing::StartsWith("frame 4: "),
                                                HasSubstr("50 -> absent"))));
  const std::uint64_t hash = world.Hash();
  EXPECT_EQ(Texts(*recorder.FindChanges(points, 10)), texts);
  EXPECT_THAT(Texts(*recorder.FindChanges(points)), ElementsAre(texts.back()));
  EXPECT_EQ(world.Hash(), hash);
  EXPECT_EQ(changes.size(), 3U);
  EXPECT_THAT(FieldWatch::Create(world, {hero, &TypeOf<Health>(), "pints"}, {}).ToString(),
              HasSubstr("did you mean 'points'"));
}

TEST(FieldWatchTest, ItNamesASystemThatRanOnThreads) {
  ThreadExecutor threads(3);
  World world(
      {.modules = {modules::replay_suite()}, .executor = &threads, .min_parallel_seconds = 0});
  Entity last;
  for (int i = 0; i < 3000; ++i) last = world.Create(world.Root(), Counter{});
  std::vector<FieldChange> changes;
  const FieldWatch watch = *FieldWatch::Create(
      world, {last, &TypeOf<Counter>()}, [&](const FieldChange& each) { changes.push_back(each); });
  for (int frame = 0; frame < 3; ++frame) world.Update(1);
  ASSERT_EQ(changes.size(), 3U);
  EXPECT_THAT(changes[2].author, testing::EndsWith("Count"));
  EXPECT_GT(threads.TasksRun(), 0U);
}

TEST_F(DebuggingTest, TheCheckNamesTheFirstSystemEntityAndField) {
  EXPECT_FALSE(CheckDeterminism(world, {.frames = 10})->has_value());
  world.Add<Burning>(hero);
  const std::uint64_t hash = world.Hash();
  const std::optional<Divergence> found = *CheckDeterminism(world);
  ASSERT_TRUE(found);
  EXPECT_EQ(found->frame, 4U);
  EXPECT_THAT(found->system, testing::EndsWith("Count"));
  EXPECT_EQ(found->entity, hero);
  EXPECT_EQ(found->field, "Counter.count");
  EXPECT_NE(found->first, found->second);
  EXPECT_EQ(world.Hash(), hash);
  EXPECT_EQ(FrameCount(world), 0U);
}

TEST_F(DebuggingTest, AnEventThatDiffersIsBlamedOnItsSender) {
  const auto input = [&](World& inner, std::size_t frame) {
    if (frame == 2) inner.Add<Selected>(gunner);
  };
  const std::optional<Divergence> found = *CheckDeterminism(world, {.input = input});
  ASSERT_TRUE(found);
  EXPECT_THAT(found->ToString(), testing::AllOf(testing::StartsWith("frame 3: "),
                                                HasSubstr("Shoot"), HasSubstr("Damage.amount")));
}

TEST_F(DebuggingTest, TheCheckSeesThroughATransientFieldInAWorldOfAnySize) {
  world.Add<Padded>(hero);
  for (const int more : {0, 3000}) {
    for (int i = 0; i < more; ++i) world.Create(root);
    const std::optional<Divergence> found = *CheckDeterminism(world, {.frames = 3});
    ASSERT_TRUE(found);
    EXPECT_THAT(found->ToString(), testing::AllOf(testing::StartsWith("frame 2: "),
                                                  HasSubstr("Seep left Padded.value of hero")));
  }
}

TEST_F(DebuggingTest, TheChangesOfAnEntityThatHasGoneAreFound) {
  Recorder recorder = *Recorder::Start(world, {.seconds = 100});
  Run(1);
  world.Destroy(gunner);
  world.Destroy(hero);
  Run(100);
  EXPECT_THAT(Texts(*recorder.FindChanges(points, 5)),
              ElementsAre(HasSubstr("100 -> 93"), HasSubstr("93 -> absent")));
}

TEST_F(DebuggingTest, WhatHasChangedAlongLinksIsTheSameInAPlayback) {
  const Entity idle = Make(root, Health{});
  const Entity stirred = Make(root, Health{});
  for (const Entity watched : {hero, idle, stirred})
    Make(root, web::Components::Aim{watched}, Fuel{});
  Run(1);
  world.Modify<Health>(stirred)->points = 1;
  Recorder recorder = *Recorder::Start(world);
  Run(2);
  Said();
  World other({.modules = {modules::replay_suite()}});
  EXPECT_EQ(Playback::OpenFromMemory(other, *recorder.SaveToMemory())->Play().ToString(), "");
}

TEST_F(DebuggingTest, AHookThatThrowsInAHostsCallDoesNotCutItsFrameShort) {
  script.on_loaded = [](auto& /*probe*/, auto& /*handles*/) { throw std::runtime_error("no"); };
  world.Destroy(gunner);
  Recorder recorder = *Recorder::Start(world);
  EXPECT_THROW(world.Create(root, Probe{}), std::runtime_error);
  world.Create(root, Counter{});
  Run(3);
  const std::uint64_t hash = world.Hash();
  Playback playback = *Playback::OpenFromMemory(world, *recorder.SaveToMemory());
  EXPECT_THROW(playback.Play(), std::runtime_error);
  EXPECT_EQ(playback.Play().ToString(), "");
  EXPECT_EQ(world.Hash(), hash);
}

TEST_F(DebuggingTest, SeekingThroughAFrameThatDiffersWarns) {
  world.Add<Burning>(hero);
  Recorder recorder = *Recorder::Start(world);
  Run(8);
  EXPECT_THAT(Codes(recorder.Seek(6)), ElementsAre("W0542"));
}

TEST_F(DebuggingTest, ZonesNestAndNameHandlersHooksAndCommands) {
  struct Log : Profiler {
    void OnZoneBegin(const Zone& zone) override { open.push_back(zone.Name()); }
    void OnZoneEnd(const Zone& zone) override {
      EXPECT_EQ(open.back(), zone.Name());
      std::string& path = paths.emplace_back();
      for (const std::string& name : open) path += "/" + name;
      open.pop_back();
    }
    void OnWorldEnd() override { paths = {"end"}; }

    std::vector<std::string> open;
    std::vector<std::string> paths;
  };
  const auto log = std::make_shared<Log>();
  ASSERT_TRUE(AttachProfiler(world, log));
  Run(2);
  EXPECT_THAT(log->open, IsEmpty());
  EXPECT_THAT(log->paths, testing::Each(testing::StartsWith("/Update")));
  for (const char* end : {"Shoot", "Count", "Bleed::OnEvent(Damage)", "Bleed/OnLoaded<Probe>"})
    EXPECT_THAT(log->paths, testing::Contains(testing::EndsWith(end)));
  {
    World brief;
    ASSERT_TRUE(AttachProfiler(brief, log));
  }
  EXPECT_THAT(log->paths, ElementsAre("end"));
}

TEST_F(DebuggingTest, TheManualsExamples) {
  const test::Workspace folder;
  const std::string path = folder.Path("match.recording");
  ASSERT_EQ(PlayAndRecord(world, path).ToString(), "");
  World other({.modules = {modules::replay_suite()}});
  EXPECT_EQ(Watch(other, path).ToString(), "");
  EXPECT_EQ(other.Hash(), world.Hash());

  Recorder recorder = *Recorder::Start(world);
  const auto totals = std::make_shared<ZoneCounter>();
  ASSERT_TRUE(AttachProfiler(world, totals));
  Run(1);
  EXPECT_THAT(WhoHurt(recorder, hero), HasSubstr("Bleed"));
  EXPECT_GE(totals->calls["Update"], 1);
  EXPECT_TRUE(Repeats(world));
}

}  // namespace
}  // namespace kit
