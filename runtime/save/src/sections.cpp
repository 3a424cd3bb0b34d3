// The systems that load and unload the content of each `Section`.

#include <algorithm>
#include <vector>

#include "warren/commands.h"
#include "warren/errors.h"
#include "warren/introspection.h"
#include "warren/save.h"
#include "warren/system.h"

namespace warren {
namespace {

// A category of their own, so that no system has a command waiting for what is unloaded.
constexpr int kCategory = SYSTEM_EARLY - 5'000;

std::string ContentOf(const World& world, Entity section) {
  const Section* wish = world.Get<Section>(section);
  return wish != nullptr ? wish->content.name : "";
}

/// A section whose state the game has removed starts afresh, without what it had spawned.
void DiscardContent(World& world, Entity section) {
  const std::string name = ContentOf(world, section);
  std::vector<Entity> spawned;
  for (const Entity child : world.Children(section)) {
    const TemplateOrigin origin = world.OriginOf(child);
    if (!name.empty() && origin.name == name && origin.node == 0) spawned.push_back(child);
  }
  for (const Entity child : spawned) world.Destroy(child);
}

Result<Entity> SpawnContent(World& world, Entity section) {
  const std::string name = ContentOf(world, section);
  const auto is_entry = [](const NodePatch& node) { return node.parent == NodePatch::kTop; };
  const Template* content = FindTemplate(world, name);
  if (content != nullptr && std::ranges::count_if(content->patch.nodes, is_entry) != 1) {
    return Error("W0513", "the template '", name,
                 "' is a section's content, so it must have one entry; make its entities the "
                 "Children of one");
  }
  for (Entity above = world.Parent(section); content && above; above = world.Parent(above)) {
    if (ContentOf(world, above) != name) continue;
    return Error("W0513", "the template '", name,
                 "' is a section inside itself, which would never end; name another template");
  }
  return world.SpawnEntityFromTemplate(name, section);
}

/// The diagnostics of a load or an unload do not say which section they are about.
void ReportOn(World& world, Entity section, std::string_view fate, const Status& status) {
  const std::string name = NameOf(world, section);
  const std::string which =
      Cat("the section ", name.empty() ? '#' + SpellEntity(section) : '\'' + name + '\'', " of '",
          ContentOf(world, section), "'");
  if (!status) {
    world.Report(status);
    return world.Report(Error("W0514", which, " was not ", fate, "; write `loaded` to try again"));
  }
  for (Diagnostic warning : status.Diagnostics()) {
    warning.message = Cat(which, ": ", warning.message);
    // The commands that are waiting are those of the other sections.
    if (warning.code != "W0506") world.Report(warning);
  }
}

void BringIn(World& world, Entity section) {
  const SectionState* state = world.Get<SectionState>(section);
  // It may have gone with a section around it. Content that the game has destroyed stays away.
  if (!world.Has<Section>(section) || (state != nullptr && state->stored.empty())) return;
  // The load moves rows, so it is given a copy.
  const Result<Entity> top =
      state == nullptr ? SpawnContent(world, section)
                       : LoadFromMemory(world, std::string(state->stored), {.parent = section});
  if (top) world.Set(section, SectionState{.top = *top});
  ReportOn(world, section, "loaded", top);
}

void PutAway(World& world, Entity section) {
  const SectionState* state = world.Get<SectionState>(section);
  if (state == nullptr || !world.Exists(state->top)) return;
  Result<std::string> bytes = Unload(world, state->top);
  if (bytes) world.Set(section, SectionState{.stored = std::move(*bytes)});
  ReportOn(world, section, "unloaded", bytes);
}

struct SectionTerms {
  struct Inputs {
    Required<EntityID> self;
    Changed<Section> section;
    Optional<SectionState> state;
  };
  struct Outputs {
    Commands commands;
  };
};

class UnloadSections : public System, public SectionTerms {
 public:
  WARREN_DECLARE_SYSTEM(kCategory)
  WARREN_EXCLUSION(IfHas<SectionHold>)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Entity section = *inputs.self;
    if (!inputs.state.Exists()) {
      outputs.commands.Defer([section](World& world) { DiscardContent(world, section); });
    } else if (!inputs.section->loaded) {
      outputs.commands.Defer([section](World& world) { PutAway(world, section); });
    }
  }
};

// Second, so that one section can take the place of another that has the same lasting names.
class LoadSections : public System, public SectionTerms {
 public:
  WARREN_DECLARE_SYSTEM(kCategory)
  WARREN_RUN_AFTER("warren::UnloadSections")
  WARREN_EXCLUSION(IfHas<SectionHold>)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Entity section = *inputs.self;
    if (!inputs.section->loaded) return;
    outputs.commands.Defer([section](World& world) { BringIn(world, section); });
  }
};

}  // namespace
}  // namespace warren
