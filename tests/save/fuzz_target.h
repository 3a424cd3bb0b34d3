#pragma once

#include <string_view>

namespace warren::test {

/// Loads the input as the payload of a save with a good checksum, over a world and under an entity.
/// Aborts when the loader breaks a promise, and returns whether it loaded.
bool FuzzSave(std::string_view input);

}  // namespace warren::test
