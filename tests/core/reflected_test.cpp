// The world's calls for types that are chosen at run time.

#include "core/kit.h"
#include "reflected_suite.module.h"
#include "warren/schema.h"

namespace kit {
namespace {

class LogEvents : public System {
 public:
  struct Inputs {
    Required<Counter> name;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const AnyEvent& event) {
    const Result<Scalar> text = GetField(event, "text");
    Say(std::string(event.type->name) + (text ? " " + std::get<std::string>(*text) : ""),
        inputs.name->count);
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const Ping& ping) {
    Say("typed ping", ping.value);
  }
};

class ReflectedTest : public WorldTest {
 public:
  ReflectedTest() : WorldTest(modules::reflected_suite(), {.max_cascade_bytes = 1 << 18}) {}

  const TypeInfo& Named(std::string_view name, TypeKind kind = TypeKind::kComponent) const {
    return **world.GetSchema().Resolve(name, kind);
  }
};

TEST_F(ReflectedTest, ComponentsAreAddedReadWrittenAndRemovedByTheirTables) {
  const Entity entity = Make(root, Speed{}, Burning{3});
  Value health(Named("Health"));
  ASSERT_TRUE(SetField(health, "points", std::int64_t{7}));
  ASSERT_TRUE(world.Add(entity, health));
  EXPECT_EQ(world.Get<Health>(entity)->points, 7);
  EXPECT_THAT(world.Components(entity),
              ElementsAre(&TypeOf<Burning>(), &TypeOf<Health>(), &TypeOf<Speed>()));

  ASSERT_TRUE(SetField(world.Modify(entity, Named("Burning")), "heat", std::int64_t{9}));
  EXPECT_TRUE(Equal(world.Get(entity, Named("Burning")), Burning{9}));
  ASSERT_TRUE(world.SetEnabled(entity, Named("Speed"), false));
  EXPECT_FALSE(world.IsEnabled<Speed>(entity));
  ASSERT_TRUE(world.Remove(entity, Named("Health")));
  EXPECT_EQ(world.Get(entity, Named("Health")).data, nullptr);
  EXPECT_EQ(world.Get(entity, Named("Speed"), 1).data, nullptr);
  EXPECT_THAT(world.Components(Entity()), IsEmpty());
}

TEST_F(ReflectedTest, AValueOfTheWrongKindOrFromAnotherSchemaIsRefused) {
  TypeInfo impostor = TypeOf<Health>();
  EXPECT_THAT(Codes(world.Add(root, Value(impostor))), ElementsAre("W0406"));
  EXPECT_THAT(Codes(world.Add(root, Value(TypeOf<Ping>()))), ElementsAre("W0406"));
  EXPECT_THAT(Codes(world.SendNow(root, Value(TypeOf<Health>()))), ElementsAre("W0406"));
  impostor = TypeOf<Ping>();
  world.Events().RegisterEvent(Value(impostor));
  EXPECT_THAT(Reported(), ElementsAre("W0406"));
  EXPECT_THAT(world.Components(root), IsEmpty());
}

TEST_F(ReflectedTest, WhatTheWorldProvidesCanOnlyBeRead) {
  for (const TypeInfo* type : {&TypeOf<EntityID>(), &TypeOf<EventManagerHandle>()}) {
    EXPECT_THAT(Codes(world.Remove(root, *type)), ElementsAre("W0406"));
    EXPECT_THAT(Codes(world.Remove(root, *type, 0)), ElementsAre("W0406"));
    EXPECT_THAT(Codes(world.SetEnabled(root, *type, false)), ElementsAre("W0406"));
    EXPECT_THAT(Codes(world.Add(root, Value(*type))), ElementsAre("W0406"));
    EXPECT_EQ(world.Modify(root, *type).data, nullptr);
    EXPECT_TRUE(world.IsEnabled(root, *type));
  }
  EXPECT_TRUE(Equal(world.Get(root, TypeOf<EntityID>()), EntityID{root}));
}

TEST_F(ReflectedTest, AnyEventHearsEveryTypeAfterItsSystemsOtherHandlers) {
  const Entity entity = Make(root, Counter{1});
  world.Events().RegisterEventWithEntity(entity, Value(Note{"hello"}));
  world.Events().RegisterEvent(Ping{4});
  world.Events().RegisterEventWithEntity(entity, Value(Echo{}), ON_ENTITY, {.delay = 1});
  world.Update(0.5F);
  EXPECT_THAT(Said(), ElementsAre("Note hello 1", "typed ping 4", "Ping 1"));
  ASSERT_TRUE(world.SendNow(entity, Value(FireDamage{})));
  world.Update(0.5F);
  EXPECT_THAT(Said(), ElementsAre("FireDamage 1", "Echo 1"));
}

TEST_F(ReflectedTest, AnObserverIsGivenViews) {
  const auto say = [](const char* what) {
    return [what](Entity /*entity*/, const ConstView& view) {
      Say(what, static_cast<int>(std::get<std::int64_t>(*GetField(view, "points"))));
    };
  };
  ASSERT_TRUE(world.Observe(Named("Health"), {say("attach"), say("detach"), say("change")}));
  const Entity entity = Make(root, Health{1});
  world.Modify<Health>(entity)->points = 2;
  world.Update(0);
  world.Destroy(entity);
  EXPECT_THAT(Said(), ElementsAre("attach 1", "change 2", "detach 2"));
}

TEST_F(ReflectedTest, AnObserverHearsTheLastWriteOfACascadeThatIsDropped) {
  const Entity entity = Make(root, Health{0});
  int seen = 0;
  const auto on_change = [&](Entity /*entity*/, const Health& health) { seen = health.points; };
  ASSERT_TRUE(world.Observe<Health>({.on_change = on_change}));
  const auto flood = [&](World& /*world*/) {
    ++world.Modify<Health>(entity)->points;
    // Larger than the limit on bytes, so the round ends before its observers are called.
    for (int i = 0; i < 100'000; ++i) world.GetCommands().Defer([](World& /*world*/) {});
  };
  world.GetCommands().Defer(flood);
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0408"));
  EXPECT_EQ(seen, 1);
}

}  // namespace
}  // namespace kit
