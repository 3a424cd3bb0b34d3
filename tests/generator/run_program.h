#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warren::test {

/// Runs a program in `folder` without input, and gives its exit status, or -1 if it has none.
int RunProgram(std::vector<std::string> words, const std::filesystem::path& folder,
               const std::filesystem::path& out, const std::filesystem::path& err);

}  // namespace warren::test
