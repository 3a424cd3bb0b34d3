#pragma once

#include <string_view>

namespace warren::test {

/// Plays `input` as the payload of a recording. True when that succeeds.
bool FuzzRecording(std::string_view input);

}  // namespace warren::test
