#pragma once

#include <string>
#include <vector>

#include "arena.warren.h"
#include "arena_events.warren.h"
#include "net_arena.module.h"
#include "warren/warren.h"

namespace arena {

// NOLINTBEGIN(google-build-using-namespace): the tests are written as a game would be.
using namespace warren;
using namespace Components;
using namespace Events;
// NOLINTEND(google-build-using-namespace)

/// Empties the journal of this thread's hooks and handlers, and returns what it held.
std::vector<std::string> Said();
/// While it is set, a client's hooks on this thread throw what they have written to the journal.
bool& HooksThrow();

}  // namespace arena
