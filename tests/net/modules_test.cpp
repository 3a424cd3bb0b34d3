// The network with physics and scripts.

#include <gmock/gmock.h>

#include <random>

#include "net_modules.module.h"
#include "runner.warren.h"
#include "warren/lua.h"
#include "warren/net.h"
#include "warren/physics.h"
#include "warren/warren.h"

namespace warren {
namespace {

using runner::Components::Stick;
using testing::HasSubstr;

constexpr float kTick = 1.0F / 60;

class Stroll : public System {
 public:
  struct Inputs {
    Required<Stick> stick;
  };
  struct Outputs {
    Required<CharacterController> controller;
  };
  DECLARE_SYSTEM(SYSTEM_PRE_PHYSICS)
  RUNS_ON(kPredicted)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    CharacterController& controller = outputs.controller.Modify();
    controller.vMove = {4 * inputs.stick->forward, 0, inputs.stick->forward};
    controller.bJump = inputs.stick->forward == 1;
  }
};

class WithModules : public testing::Test {
 public:
  void Play(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      network.Advance(1.0 / 60);
      server.Receive();
      served.Update(kTick);
      server.Send();
      client.Receive();
      shown.Update(kTick);
      client.Send();
    }
  }
  Entity Spawn(const EntityPatch& patch, const std::string& name) {
    for (World* world : {&served, &shown}) world->AddTemplate(patch.ToTemplate(name));
    return *served.SpawnEntityFromTemplate(name, served.Root());
  }
  Entity Replica(Entity entity) const { return client.EntityOf(server.IdOf(entity)); }

  std::string reported;
  MemoryNetwork network;
  World served{{.modules = {modules::net_modules()}}};
  World shown{
      {.modules = {modules::net_modules()},
       .on_diagnostic = [this](const Diagnostic& fault) { reported += fault.message + '\n'; }}};
  NetworkServer server = *NetworkServer::Listen(served, {.transport = network.NewTransport()});
  NetworkClient client = *NetworkClient::Connect(
      shown, {.address = {.port = server.Port()},
              .transport = *SimulateLink(network.NewTransport(), {.round_trip_seconds = 0.15})});
};

TEST_F(WithModules, ACharacterIsPredictedExactlyOverStepsJumpsAndWalls) {
  Spawn(EntityPatch(TransformComponent{{0, -1, 0}}, BoxCollider{{50, 1, 50}}), "Floor");
  Spawn(EntityPatch(TransformComponent{{2.5F, 0, 0}}, BoxCollider{{1, 0.2F, 50}}), "Step");
  Spawn(EntityPatch(TransformComponent{{6, 0, 0}}, BoxCollider{{1, 9, 50}}), "Wall");
  const Entity hero =
      Spawn(EntityPatch(TransformComponent{{0, 4, 0}}, NetworkOwner{1}, NetworkPrecision{}, Stick{},
                        CapsuleCollider{0.4F, 1, {0, 0.9F, 0}}, CharacterController{}),
            "Hero");
  Play(55);
  const Entity mine = Replica(hero);
  ASSERT_TRUE(shown.Has<NetworkPredicted>(mine));
  const auto here = [&] { return shown.Get<TransformComponent>(mine)->position; };
  const auto there = [&] { return served.Get<TransformComponent>(hero)->position; };
  std::mt19937 random(1);
  const auto mash = [&] {
    for (int i = 0; i < 180; ++i) {
      shown.Modify<Stick>(mine)->forward = static_cast<float>(1 + random() % 20) / 20;
      Play(1);
      if (i == 0) {
        EXPECT_GT(here().z, there().z);
      }
    }
    shown.Modify<Stick>(mine)->forward = 0;
    Play(90);
    EXPECT_EQ(here(), there());
  };
  mash();
  EXPECT_NEAR(there().x, 4.6, 0.02);
  EXPECT_EQ(client.GetStatus().corrections, 0U);

  served.Modify<CharacterController>(hero)->vMomentum = {-3, 4, 0};
  Play(30);
  EXPECT_LT(here().x, 4);
  Play(60);
  mash();
  EXPECT_EQ(client.GetStatus().corrections, 1U);
  EXPECT_EQ(reported, "");
}

TEST_F(WithModules, AScriptSkipsReplicas) {
  served.SetSystemEnabled("RunScripts", false);
  const Entity entity = Spawn(EntityPatch(ScriptComponent{"absent.lua"}), "Scripted");
  Play(30);
  EXPECT_EQ(reported, "") << "to run it would report that it is missing";
  EXPECT_THAT(shown.Explain(Replica(entity)),
              testing::Contains(
                  testing::FieldsAre("warren::RunScripts", false, HasSubstr("skips replicas"))));
}

}  // namespace
}  // namespace warren
