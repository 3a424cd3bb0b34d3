#include "warren/extension.h"

#include "core/kit.h"
#include "extension_suite.module.h"
#include "warren/checkpoint.h"
#include "warren/save.h"
#include "warren/world_edit.h"

namespace kit {
namespace {

struct Clock : Extension {
  explicit Clock(World& /*world*/) {}
  WARREN_DECLARE_EXTENSION

  void AfterSystems() override { ++frames; }
  void OnCapture(std::any& state) override { state = frames; }
  void OnRestore(const std::any& state) override { frames = std::any_cast<int>(state); }
  void OnSave(const SavedPart& part) override {
    if (favourite && part.has(favourite)) part.add_note(Touch{favourite});
  }
  void OnLoad(const LoadedPart& part) override {
    for (const Value& note : part.notes) favourite = note.As<Touch>()->other;
  }

  int frames = 0;
  Entity favourite;
};

struct Latecomer : Extension {
  explicit Latecomer(World& /*world*/) {}
  void OnRestore(const std::any& state) override { Say("restored", state.has_value() ? 1 : 0); }
};

struct Noise {
  int loudness;
};

struct Listen : System {
  struct Inputs {
    Required<Actor> actor;
  };
  struct Outputs {
    Required<Health> health;
  };
  struct Source {
    Required<Speed> speed;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  WARREN_SIGNALS(OnNoise, OnNoiseFrom)

  static void OnNoise(const Inputs& /*inputs*/, Outputs& outputs, const Noise& noise) {
    outputs.health.Modify().points -= noise.loudness;
  }
  static void OnNoiseFrom(const Inputs& /*inputs*/, Outputs& /*outputs*/, const Source& source,
                          const Noise& /*noise*/) {
    Say("from", static_cast<int>(source.speed->value));
  }
};

class ExtensionTest : public WorldTest {
 public:
  ExtensionTest() : WorldTest(modules::extension_suite()) {}
};

TEST_F(ExtensionTest, AModulesStateFollowsCheckpointsAndSaves) {
  Clock& clock = *FindExtension<Clock>(world);
  EXPECT_EQ(FindExtension<Latecomer>(world), nullptr);
  world.Update(1);
  Checkpoint checkpoint;
  ASSERT_TRUE(world.Capture(checkpoint));
  world.Update(1);
  EXPECT_EQ(&GetExtension<Latecomer>(world), &GetExtension<Latecomer>(world));
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_EQ(clock.frames, 1);
  EXPECT_THAT(Said(), ElementsAre("restored 0"));

  const Entity original = clock.favourite = Make(root, Health{3});
  const std::uint64_t hash = world.Hash();
  ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
  EXPECT_NE(clock.favourite, original);
  EXPECT_EQ(world.Get<Health>(clock.favourite)->points, 3);
  EXPECT_EQ(world.Hash(), hash);
}

TEST_F(ExtensionTest, ASignalReachesTheHandlersThatMatch) {
  const Entity actor = Make(root, Actor{}, Health{10});
  const Entity engine = Make(root, Speed{4});
  world.Observe<Health>(
      {.on_change = [](Entity /*entity*/, const Health& health) { Say("now", health.points); }});
  EXPECT_TRUE(RaiseSignal(world, actor, Noise{1}));
  EXPECT_TRUE(RaiseSignal(world, actor, Noise{2}, engine));
  EXPECT_TRUE(RaiseSignal(world, actor, Noise{3}, root));
  EXPECT_TRUE(RaiseSignal(world, engine, Noise{4}, engine));
  EXPECT_TRUE(RaiseSignal(world, actor, 5));
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("from 4", "now 4"));
  EXPECT_THAT(Codes(RaiseSignal(world, Entity(), Noise{})), ElementsAre("W0401"));
}

TEST_F(ExtensionTest, AnEditRunsItsHooksTogetherAtTheEnd) {
  const Entity last = Make(root, Probe{1});
  const Entity doomed = Make(root, Probe{2});
  Said();
  Entity first;
  script.on_loaded = [&](Component<Probe>& /*probe*/, ComponentLoadHandles& handles) {
    EXPECT_EQ(handles.Reason(), LoadReason::kMerge);
    EXPECT_TRUE((world.Has<Engine, Fuel, Counter>(first)));
  };
  EXPECT_TRUE(WorldEdit::Apply(world, {LoadReason::kMerge}, [&](WorldEdit& edit) {
    first = edit.Create(root, last);
    edit.Destroy(doomed);
    edit.Set(first, Probe{3});
    edit.Set(last, Probe{4});
    edit.Set(first, Engine{});
    EXPECT_THAT(Said(), IsEmpty());
  }));
  EXPECT_THAT(Said(), ElementsAre("activate -1", "load 3", "reload 4", "deactivate 2"));
  EXPECT_THAT(ChildrenOf(world, root), ElementsAre(first, last));
}

TEST_F(ExtensionTest, AnEditRefusesBadCallsAndFinishesAfterAnException) {
  const Entity parent = Make(root);
  const Entity child = Make(parent);
  const auto edit_badly = [&](WorldEdit& edit) {
    edit.Set(child, Probe{1});
    edit.Set(child, Probe{2});
    edit.Set(Entity(), Health{});
    edit.Set(child, TypeOf<Health>(), std::vector{Value(TypeOf<Speed>())});
    edit.Move(parent, child);
    edit.Move(child, root, child);
    edit.Destroy(root);
    world.Destroy(child);
    throw std::runtime_error("stop");
  };
  EXPECT_THROW(WorldEdit::Apply(world, {}, edit_badly), std::runtime_error);
  EXPECT_THAT(Reported(),
              ElementsAre("W0424", "W0401", "W0424", "W0402", "W0424", "W0403", "W0407"));
  EXPECT_THAT(Said(), ElementsAre("activate -1", "load 1"));
}

}  // namespace
}  // namespace kit
