#include <array>

#include "systems/explain.h"
#include "warren/detail/manifest.h"
#include "warren/platform/files.h"
#include "warren/platform/process.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

/// By `Source`.
constexpr std::array<std::string_view, 7> kLookups = {
    "FROM_SELF",           "FROM_PARENTS", "FROM_SELF_OR_PARENTS", "FROM_PARENT_WITH",
    "FROM_UNDER_COMP_INC", "FROM_ROOT",    "FROM_CHILDREN"};

std::string Quoted(std::string_view name) {
  std::string text = "\"";
  for (const char c : name) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text + '"';
}

std::string ConditionText(const TermSpec& spec) {
  std::string text = Cat("  condition { component: ", Quoted(spec.type->full_name));
  if (spec.source != Source::kSelf) {
    text += Cat(" lookup: ", kLookups[static_cast<std::size_t>(spec.source)]);
  }
  if (spec.marker != nullptr) text += Cat(" marker: ", Quoted(spec.marker->full_name));
  if (spec.role == Role::kExcluded) text += " excluded: true";
  if (spec.changed) text += " changed: true";
  return text + " }\n";
}

std::string ManifestText(const SystemSet& systems) {
  std::string text = Cat("magic: ", Quoted(kManifestMagic), "\nversion: ", kManifestVersion, "\n");
  for (const SystemInstance* system : systems.InOrder()) {
    text += Cat("system {\n  name: ", Quoted(system->name), "\n");
    if (!system->matcher) text += system->IsExclusive() ? "  scope: WORLD\n" : "  scope: ROOT\n";
    for (const Term* term : ConditionsOf(*system)) {
      const TermSpec& spec = term->spec;
      if (spec.source == Source::kLink && spec.role == Role::kRequired)
        text += ConditionText({.type = spec.link});
      text += spec.link == nullptr ? ConditionText(spec)
                                   : Cat("  linked_condition: ", Quoted(Spell(*term)), "\n");
    }
    text += "}\n";
  }
  return text;
}

}  // namespace

int WriteManifestMain(Module module, int argc, char** argv) {
  const World world = WorldState::Unstarted({.modules = {module}});
  const std::vector<std::string> paths = platform::Arguments(argc, argv);
  if (paths.size() != 1 || !world.StartupStatus()) return 1;
  const Status written = platform::StoreFile(paths[0], ManifestText(WorldState::Of(world).systems));
  world.Report(written);
  return written ? 0 : 1;
}

}  // namespace warren::detail
