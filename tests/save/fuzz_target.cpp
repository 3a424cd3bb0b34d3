#include "save/fuzz_target.h"

#include "fuzz/require.h"
#include "saga2.module.h"
#include "warren/envelope.h"
#include "warren/save.h"

namespace warren::test {

bool FuzzSave(std::string_view input) {
  constexpr std::size_t kMaxBytes = 1 << 22;
  const std::string bytes = SealEnvelope({"WSAV", 2, "save"}, input);
  World world({.modules = {modules::saga2()}, .on_diagnostic = [](const Diagnostic& /*fault*/) {}});
  const Entity hero = *world.SpawnEntityFromTemplate("Hero", world.Root());
  const std::uint64_t before = world.Hash();
  if (!LoadFromMemory(world, bytes, {.parent = hero, .max_bytes = kMaxBytes})) {
    Require(world.Hash() == before, "a load that fails changes nothing");
    return false;
  }
  Require(static_cast<bool>(LoadFromMemory(world, bytes)), "what loads once loads again");
  world.Update(1);
  for (const bool snapshot : {false, true}) {
    const std::uint64_t hash = world.Hash();
    Require(static_cast<bool>(LoadFromMemory(world, *SaveToMemory(world, {.snapshot = snapshot}))),
            "whatever a save wrote loads");
    Require(world.Hash() == hash, "a world loads as it was saved");
  }
  return true;
}

}  // namespace warren::test
