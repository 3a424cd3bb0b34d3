// Plays a world whose scripts use everything that plain Lua leaves to chance, and prints its hash.
// Given an argument, it first frees some handles, so that the same entities get other ones.

#include <clocale>
#include <cstdio>

#include "stage.module.h"
#include "stage.warren.h"
#include "warren/lua.h"
#include "warren/world.h"

namespace {

constexpr const char* kScript = R"(
  function Run()
    local keys, seen, ties = {}, {}, {}
    for i = 1, 40 do keys["k" .. math.random(1000)] = i; keys[{}] = i; keys[i / 2] = i end
    for i, sibling in ipairs(self:Parent():Children()) do keys[sibling] = i end
    for key, value in pairs(keys) do seen[#seen + 1] = ("%s=%d"):format(key, value) end
    for key in next, keys do seen[#seen + 1] = tostring(key) end
    for i = 1, 600 do ties[i] = {rank = i % 97 == 0 and 1 or 0, id = i} end
    table.sort(ties, function(a, b) return a.rank < b.rank end)
    for _, tie in ipairs(ties) do seen[#seen + 1] = tie.id end
    seen[#seen + 1] = tostring(print) .. tostring(coroutine.running()) .. tostring(self)
    seen[#seen + 1] = tostring("a" < "B")
    self.Tally.text = table.concat(seen, " ") .. tostring(self.Tally) .. tostring(Events.Ping())
    World.Broadcast(Events.Ping{amount = math.random(9), from = self}, {delay = math.random()})
  end
  function OnEvent.Ping(ping) self.Tally.count = self.Tally.count * 31 + ping.amount end
)";

}  // namespace

int main(int argc, char** /*argv*/) {
  if (std::setlocale(LC_ALL, "") == nullptr) return 1;
  bool fine = true;
  warren::World world({.modules = {warren::modules::stage()},
                       .on_diagnostic = [&](const warren::Diagnostic&) { fine = false; }});
  warren::ConfigureScripts(world, {.sources = {{"chance.lua", kScript}}});
  const warren::Entity scrap = world.Create(world.Root());
  for (int i = 0; i < 7; ++i) world.Create(scrap);
  if (argc > 1) world.Destroy(scrap);
  warren::Entity entity;
  for (int i = 0; i < 4; ++i) {
    entity = world.Create(world.Root());
    world.Add(entity, stage::Components::Tally{});
    world.Add(entity, warren::ScriptComponent{"chance.lua"});
  }
  if (argc == 1) world.Destroy(scrap);
  for (int frame = 0; frame < 4; ++frame) world.Update(0.5f);
  std::puts(std::to_string(world.Hash()).c_str());
  return fine && world.Get<stage::Components::Tally>(entity)->count != 0 ? 0 : 1;
}
