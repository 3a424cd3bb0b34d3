#include "api/calls.h"

#include <algorithm>
#include <array>
#include <vector>

#include "codes.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

/// A call that changes anything must be a POST.
enum class Effect : std::uint8_t { kReads, kWrites };

struct Signature {
  std::string_view name;
  Call call;
  Effect effect;
  std::array<std::string_view, 6> arguments = {};
};

constexpr std::array<Signature, 36> kSignatures = {{
    {"state", GetState, Effect::kReads},
    {"schema", GetSchema, Effect::kReads},
    {"tree", GetTree, Effect::kReads, {"expanded", "search", "query", "offset", "count", "reveal"}},
    {"entity", GetEntity, Effect::kReads, {"entity"}},
    {"origins", GetOrigins, Effect::kReads, {"entity"}},
    {"yaml", GetYaml, Effect::kReads, {"entity", "edits"}},
    {"systems", GetSystems, Effect::kReads},
    {"trace", GetTrace, Effect::kReads},
    {"scene", GetScene, Effect::kReads, {"digest"}},
    {"mesh", GetMesh, Effect::kReads, {"entity"}},
    {"unsaved", GetUnsaved, Effect::kReads},
    {"recording", GetRecording, Effect::kWrites},
    {"seek", Seek, Effect::kWrites, {"frame"}},
    {"who-changed",
     FindChanges,
     Effect::kWrites,
     {"entity", "component", "instance", "field", "count"}},
    {"watch", Watch, Effect::kWrites, {"entity", "component", "instance", "field"}},
    {"check-determinism", CheckFrames, Effect::kWrites, {"frames"}},
    {"dismiss", Dismiss, Effect::kWrites},
    {"undo", Undo, Effect::kWrites},
    {"redo", Redo, Effect::kWrites},
    {"move", Move, Effect::kWrites, {"entity", "parent", "before"}},
    {"place", Place, Effect::kWrites, {"entity", "position", "rotation", "scale", "gesture"}},
    {"discard", Discard, Effect::kWrites, {"entity"}},
    {"plan-save", PlanSave, Effect::kWrites, {"template", "into"}},
    {"save", Save, Effect::kWrites, {"plan"}},
    {"create-template", CreateTemplate, Effect::kWrites, {"name", "base"}},
    {"pause", Pause, Effect::kWrites, {"paused"}},
    {"step", Step, Effect::kWrites, {"frames"}},
    {"set",
     SetValue,
     Effect::kWrites,
     {"entity", "component", "instance", "path", "value", "gesture"}},
    {"erase", EraseElement, Effect::kWrites, {"entity", "component", "instance", "path"}},
    {"add", AddComponent, Effect::kWrites, {"entity", "component", "value"}},
    {"remove", RemoveComponent, Effect::kWrites, {"entity", "component", "instance"}},
    {"enable", EnableComponent, Effect::kWrites, {"entity", "component", "enabled"}},
    {"enable-system", EnableSystem, Effect::kWrites, {"system", "enabled"}},
    {"spawn",
     Spawn,
     Effect::kWrites,
     {"template", "parent", "stem", "position", "rotation", "scale"}},
    {"destroy", Destroy, Effect::kWrites, {"entity"}},
    {"send", SendEvent, Effect::kWrites, {"entity", "event", "value", "targets"}},
}};

/// To pass over a misspelt `instance` or `path` would change more than was meant.
Status CheckNames(const Signature& signature, const Json& arguments) {
  std::vector<std::string_view> names(signature.arguments.begin(), signature.arguments.end());
  std::erase(names, "");
  for (const Json& argument : arguments.Items()) {
    const std::string& name = argument.Key();
    if (std::find(names.begin(), names.end(), name) == names.end()) {
      return Error(Code::kMalformed, "'", signature.name, "' has no argument '", name, "'",
                   DidYouMean(name, names));
    }
    if (arguments.Find(name) != &argument) {
      return Error(Code::kMalformed, "'", name, "' is given twice");
    }
  }
  return {};
}

}  // namespace

Result<Call> FindCall(std::string_view name, bool posted, const Json& arguments) {
  const auto* found = std::find_if(kSignatures.begin(), kSignatures.end(),
                                   [&](const Signature& each) { return each.name == name; });
  if (found == kSignatures.end()) return Error(Code::kNoSuchCall, "there is no call '", name, "'");
  if (found->effect == Effect::kWrites && !posted) {
    return Error(Code::kNoSuchCall, "'", name, "' takes a POST");
  }
  if (Status named = CheckNames(*found, arguments); !named) return named;
  return found->call;
}

}  // namespace warren::inspector
