// Prints what scripts cost, in CPU time. Each figure is the median of its rounds.

#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "stage.module.h"
#include "stage.warren.h"
#include "warren/lua.h"
#include "warren/warren.h"

namespace {

using stage::Components::Ping;
using stage::Components::Tally;

/// A world in which some entities run one script. Any fault ends the program.
struct Scene {
  Scene(const std::string& script, int entities) {
    warren::ConfigureScripts(world, {.sources = {{"a.lua", script}}});
    for (int i = 0; i < entities; ++i) {
      const warren::Entity entity = world.Create(world.Root());
      world.Add<Tally>(entity);
      world.Add<warren::TransformComponent>(entity);
      world.Add(entity, warren::ScriptComponent{"a.lua"});
    }
  }

  warren::World world{
      {.modules = {warren::modules::stage()}, .on_diagnostic = [](const warren::Diagnostic& fault) {
         std::puts(fault.ToString().c_str());
         std::exit(1);
       }}};
};

template <class Work>
double Nanoseconds(int repeats, Work work) {
  std::array<double, 9> rounds = {};
  for (double& round : rounds) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < repeats; ++i) work();
    round = static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / repeats;
  }
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

void Print(const char* what, double nanoseconds) {
  std::printf("%8.0f ns  %s\n", nanoseconds, what);
}

void MeasureCalls(int entities) {
  std::printf("With %d scripted entities:\n", entities);
  const std::string script =
      "function Run() end function LateUpdate() end "
      "function OnEvent.Ping() end";
  const std::size_t heap = mallinfo2().uordblks;
  Scene scene(script, entities);
  warren::World& world = scene.world;
  world.Update(0);
  std::printf("%8zu B   an entity with its script\n", (mallinfo2().uordblks - heap) / entities);
  const int repeats = 100'000 / entities;
  Print("a call of an empty Run or LateUpdate",
        Nanoseconds(repeats, [&] { world.Update(0); }) / entities / 2);
  Print("a call of an empty handler, with two fields",
        Nanoseconds(repeats, [&] { world.SendNow(world.Root(), Ping{}, warren::ON_CHILDREN); }) /
            entities);
  Print("hashing a script", Nanoseconds(1, [&] { world.Hash(); }) / entities);
  Print("starting and ending a script",
        Nanoseconds(1, [&] { Scene(script, entities).world.Update(0); }) / entities);
}

void MeasureStatement(const std::string& statement) {
  constexpr int kSteps = 10'000;
  Scene scene("function Run() local tally, x = self.Tally, 0 for i = 1, " + std::to_string(kSteps) +
                  " do " + statement + " end end",
              1);
  Print(statement.c_str(), Nanoseconds(10, [&] { scene.world.Update(0); }) / kSteps);
}

}  // namespace

int main() {
  MeasureCalls(100);
  MeasureCalls(10'000);
  std::puts("One step of a loop:");
  for (const char* statement :
       {"x = x + i", "x = tally.count", "tally.count = i", "x = self.Transform.position.x",
        "self.Transform.position.x = i", "self:Send(Events.Order())"}) {
    MeasureStatement(statement);
  }
}
