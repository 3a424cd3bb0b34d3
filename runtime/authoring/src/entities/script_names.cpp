#include "entities/script_names.h"

#include <algorithm>

#include "warren/fields.h"
#include "warren/platform/folders.h"

namespace warren::authoring {

ScriptNames::ScriptNames(const std::vector<std::string>& folders, History& history,
                         Reporter& reporter)
    : wanted_(!folders.empty()), history_(history), reporter_(reporter) {
  constexpr std::string_view kExtensions[] = {".lua"};
  for (const platform::FolderListing& listing : platform::ListFolders(folders, kExtensions)) {
    for (const auto& file : listing.files) names_.push_back(file.name);
  }
  std::sort(names_.begin(), names_.end());
}

void ScriptNames::Check(const FlatTree& tree) {
  if (!wanted_) return;
  for (const FlatTree::Entry& entry : tree.Entries()) {
    if (entry.draft == nullptr) continue;
    for (const Draft::Component& each : entry.draft->components) {
      if (each.revision != nullptr && each.type->full_name == "warren.ScriptComponent" &&
          checked_.insert(each.revision).second) {
        Check(*each.revision);
      }
    }
  }
}

void ScriptNames::Check(const Revision& script) {
  const Value value = history_.Evaluate(script);
  for (const FieldInfo& field : script.Type().fields) {
    if (field.name != "filename") continue;
    const auto name =
        std::get<std::string>(ReadScalar(field, ValueAddress(ConstView(value), field)));
    if (name.empty() || std::binary_search(names_.begin(), names_.end(), name)) return;
    std::string hint;
    if (reporter_.CanSuggest()) {
      hint = reporter_.Suggest(name, std::vector<std::string_view>(names_.begin(), names_.end()));
    }
    const std::vector<Place> places = history_.Trace(script)[std::string(field.name)].places;
    reporter_.Warning(
        code::kUnknownScript, places.empty() ? script.piece->place : places.back(),
        Cat("there is no script ", Quote(name),
            hint.empty() ? "; put it below SCRIPTS, unless a mod supplies it" : hint));
  }
}

}  // namespace warren::authoring
