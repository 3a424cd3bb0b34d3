#pragma once

#include <string>
#include <vector>

#include "systems/system_set.h"

namespace warren::detail {

/// Why each system does or does not run on a living entity.
std::vector<SystemVerdict> Explain(const SystemSet& systems, EntityIndex entity);

/// The terms that decide where the system runs, in the order in which `Explain` tests them.
std::vector<const Term*> ConditionsOf(const SystemInstance& system);

/// One of those, as it is written in C++.
std::string Spell(const Term& term);

}  // namespace warren::detail
