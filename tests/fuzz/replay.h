#pragma once

#include <gtest/gtest.h>

#include <filesystem>

#include "warren/platform/files.h"

namespace warren::test {

/// An input is named good-* when it must be accepted. Cutting it short must never crash.
inline void Replay(const std::string& folder, bool (*target)(std::string_view),
                   std::size_t cut_step) {
  std::size_t inputs = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(WARREN_SOURCE_DIR "/tests/fuzz/corpus/" + folder)) {
    const std::string name = entry.path().filename().string();
    const std::string bytes = *platform::ReadFile(entry.path().string(), 1 << 20);
    EXPECT_EQ(target(bytes), name.starts_with("good-")) << name;
    for (std::size_t size = 1; size < bytes.size(); size += cut_step) target(bytes.substr(0, size));
    ++inputs;
  }
  EXPECT_GT(inputs, 0U);
}

}  // namespace warren::test
