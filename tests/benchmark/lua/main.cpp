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

/// A world in which some entities run one script. A fault ends the program, unless it is `faulty`.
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

  bool faulty = false;
  warren::World world{{.modules = {warren::modules::stage()},
                       .on_diagnostic = [this](const warren::Diagnostic& fault) {
                         if (faulty) return;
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

/// Times the second update, in which the script acts, and the mean of the next hundred.
void MeasureUpdate(const char* what, const std::string& script, int entities) {
  Scene scene(script + " function Run() if World.Time() == 2 then Act() end end", entities);
  scene.faulty = true;
  scene.world.Update(1);
  const auto milliseconds = [&](int updates) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < updates; ++i) scene.world.Update(1);
    return static_cast<double>(std::clock() - start) * 1e3 / CLOCKS_PER_SEC / updates;
  };
  const double first = milliseconds(1);
  std::printf("%8.1f ms, then %5.1f  %s, in %d\n", first, milliseconds(100), what, entities);
}

void MeasureUpdates() {
  std::puts("One update, and each of the next:");
  for (const int entities : {1, 300}) {
    MeasureUpdate("an endless loop", "function Act() while true do end end", entities);
  }
  for (const int entities : {100, 1000}) {
    MeasureUpdate("a handler that broadcasts its event again",
                  "function Act() self:Send(Events.Ping()) end "
                  "function OnEvent.Ping(ping) World.Broadcast(ping) end",
                  entities);
  }
  for (const int siblings : {10'000, 20'000}) {
    MeasureUpdate("the first math.random", "function Act() math.random() end", siblings);
  }
}

}  // namespace

int main() {
  MeasureUpdates();
  MeasureCalls(100);
  MeasureCalls(10'000);
  std::puts("One step of a loop:");
  for (const char* statement :
       {"x = x + i", "x = tally.count", "tally.count = i", "x = self.Transform.position.x",
        "self.Transform.position.x = i", "self:Send(Events.Order())"}) {
    MeasureStatement(statement);
  }
}
