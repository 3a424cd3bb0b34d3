#pragma once

#include <map>
#include <string>
#include <vector>

#include "editing/ledger.h"
#include "warren/introspection.h"
#include "warren/template_edit.h"

namespace warren::inspector {

/// The ledger's marks, as edits of templates.
struct Unsaved {
  /// One edit, as the designer is told of it.
  struct Item {
    Entity entity;
    std::string label;
    /// Such as "placed" or "Health".
    std::string what;
  };
  struct Batch {
    TemplateEdit edit;
    std::vector<Item> items;
    /// Those whose marks saving it settles.
    std::vector<Entity> marked;
    /// The entities that it brings into the template, by their numbers in the edit.
    std::vector<Adoption> newcomers;
  };

  static Unsaved Of(const World& world, const Ledger& ledger);

  /// By the name of the template.
  std::map<std::string, Batch> batches;
  /// What no template can take, with the reason.
  std::vector<Item> left_out;
};

}  // namespace warren::inspector
