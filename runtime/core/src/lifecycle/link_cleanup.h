#pragma once

#include "lifecycle/editor.h"

namespace warren::detail {

/// Resolves lasting names, and applies the rule of each link that holds a stale handle, until none
/// does. What it does depends on the world's values alone, so a save needs no list of what is left.
void CleanUpLinks(Editor& editor);

}  // namespace warren::detail
