#pragma once

#include <string>

#include "tools/warren/verb.h"

namespace warren::command {

/// The list of verbs.
std::string CommandHelp();

/// The verb's usage, options and examples.
std::string VerbHelp(const Verb& verb);

}  // namespace warren::command
