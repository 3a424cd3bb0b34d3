#include "entities/lasting_names.h"

#include <set>
#include <string>

#include "warren/fields.h"

namespace warren::authoring {

void CheckLastingNames(const FlatTree& tree, History& history, Reporter& reporter) {
  std::set<std::string> seen;
  for (const FlatTree::Entry& entry : tree.Entries()) {
    if (entry.draft == nullptr) continue;
    for (const Draft::Component& each : entry.draft->components) {
      if (each.revision == nullptr || each.type->full_name != "warren.LastingName") continue;
      const FieldInfo& field = each.type->fields.front();
      const Value value = history.Evaluate(*each.revision);
      const auto name =
          std::get<std::string>(ReadScalar(field, ValueAddress(ConstView(value), field)));
      if (name.empty() || seen.insert(name).second) continue;
      reporter.Error(code::kNameTaken, each.revision->piece->place,
                     Cat("a second entity of one template has the lasting name ", Quote(name),
                         "; give each its own"));
    }
  }
}

}  // namespace warren::authoring
