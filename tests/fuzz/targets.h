#pragma once

#include <string_view>

// Each of these aborts when the code under test breaks a promise.
namespace warren::test {

/// Compiles and shows a small project. Lines of `--next` divide the input into Main.yml, Base.yml,
/// Other.yml, Prefab.json and the defaults file. Returns whether it compiled.
bool FuzzTemplate(std::string_view input);

/// Loads the input as a `.vent` file, and again as the payload of one with a good checksum, and
/// applies every value. Returns whether either loaded.
bool FuzzVent(std::string_view input);

}  // namespace warren::test
