#include "replay/fuzz_target.h"

#include "base_templates.module.h"
#include "fuzz/require.h"
#include "warren/envelope.h"
#include "warren/recording.h"
#include "warren/world.h"

namespace warren::test {

bool FuzzRecording(std::string_view input) {
  World world({.modules = {modules::base_templates()},
               .on_diagnostic = [](const Diagnostic& /*fault*/) {}});
  world.SpawnEntityFromTemplate("Tank", world.Root());
  const std::uint64_t before = world.Hash();
  Result<Playback> playback =
      Playback::OpenFromMemory(world, SealEnvelope({"WREC", 1, "recording"}, input));
  if (!playback) {
    Require(world.Hash() == before, "a recording that is refused changes nothing");
    return false;
  }
  const bool played = static_cast<bool>(playback->Play());
  world.Update(1);
  return played;
}

}  // namespace warren::test
