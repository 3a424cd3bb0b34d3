#pragma once

#include "editing/ledger.h"

namespace warren::inspector {

/// Keeps loaded the sections that hold unsaved edits, since the ledger knows entities by their
/// handles, and an unload would end those.
class Holds {
 public:
  explicit Holds(World& world) : world_(world) {}

  /// Holds the sections around the marked entities, and lets the others go.
  void Follow(const Ledger::Marks& marks);

 private:
  World& world_;
  bool used_ = false;
};

}  // namespace warren::inspector
