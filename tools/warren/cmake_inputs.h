#pragma once

#include <string>
#include <vector>
#include "warren/platform/path.h"

namespace warren::command {

/// The files outside `build` whose change makes it run CMake again, such as those that are
/// `include`d. CMake tells only its generator, so this is empty but for Ninja and Makefiles.
std::vector<std::string> CMakeInputsOf(const platform::Path& build);

}  // namespace warren::command
