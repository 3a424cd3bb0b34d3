// The system that loads and unloads the content of each `Section`.

#include <algorithm>

#include "warren/commands.h"
#include "warren/errors.h"
#include "warren/introspection.h"
#include "warren/save.h"
#include "warren/system.h"

namespace warren {
namespace {

Result<Entity> SpawnContent(World& world, Entity section) {
  const std::string name = world.Get<Section>(section)->content.name;
  const auto is_entry = [](const NodePatch& node) { return node.parent == NodePatch::kTop; };
  const Template* content = FindTemplate(world, name);
  if (content != nullptr && std::ranges::count_if(content->patch.nodes, is_entry) != 1) {
    return Error("W0513", "the template '", name,
                 "' is a section's content, so it must have one entry; make its entities the "
                 "Children of one");
  }
  return world.SpawnEntityFromTemplate(name, section);
}

Status BringIn(World& world, Entity section) {
  const SectionState* state = world.Get<SectionState>(section);
  // The load moves rows, so it is given a copy.
  const Result<Entity> top =
      state == nullptr ? SpawnContent(world, section)
                       : LoadFromMemory(world, std::string(state->stored), {.parent = section});
  Status status = top;
  if (top) status.Add(world.Set(section, SectionState{.top = *top}));
  return status;
}

Status PutAway(World& world, Entity section) {
  Result<std::string> bytes = Unload(world, world.Get<SectionState>(section)->top);
  Status status;
  for (const Diagnostic& fault : bytes.Diagnostics()) {
    // The commands that are waiting are those of the other sections.
    if (fault.code != "W0506") status.Add(fault);
  }
  if (bytes) status.Add(world.Set(section, SectionState{.stored = *std::move(bytes)}));
  return status;
}

/// Content that the game has destroyed is neither there nor stored, and so stays away.
void Settle(World& world, Entity section) {
  // It may have gone with a section around it.
  const Section* wish = world.Get<Section>(section);
  if (wish == nullptr) return;
  const SectionState* state = world.Get<SectionState>(section);
  if (wish->loaded && (state == nullptr || !state->stored.empty())) {
    world.Report(BringIn(world, section));
  } else if (!wish->loaded && state != nullptr && world.Exists(state->top)) {
    world.Report(PutAway(world, section));
  }
}

class StreamSections : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Changed<Section> section;
  };
  struct Outputs {
    Commands commands;
  };

  // A category of its own, so that no system has a command waiting for what is unloaded.
  WARREN_DECLARE_SYSTEM(SYSTEM_EARLY - 5'000)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Entity section = *inputs.self;
    outputs.commands.Defer([section](World& world) { Settle(world, section); });
  }
};

}  // namespace
}  // namespace warren
