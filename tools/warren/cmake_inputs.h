#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warren::command {

/// The files outside `build` whose change makes it run CMake again, such as those that are
/// `include`d. CMake tells only its generator, so this is empty but for Ninja and Makefiles.
std::vector<std::string> CMakeInputsOf(const std::filesystem::path& build);

}  // namespace warren::command
