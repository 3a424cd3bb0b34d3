#pragma once

#include <warren/transport.h>

#include <cstdint>
#include <optional>
#include <string>

namespace keep {

/// What `keep --help` describes.
struct Options {
  bool help = false;
  bool headless = false;
  bool bots = false;
  bool inspect = false;
  std::optional<std::uint64_t> frames = {};
  std::uint64_t seed = 1;
  std::uint16_t threads = 1;
  std::uint16_t lag = 0;
  std::uint16_t loss = 0;
  std::string load = {};
  std::string save = {};
  std::string record = {};
  std::string replay = {};
  std::optional<warren::NetworkAddress> host = {};
  std::optional<warren::NetworkAddress> join = {};
};

extern const char* const kUsage;

/// Says what is wrong on standard error when it returns nothing.
std::optional<Options> ParseOptions(int argc, char** argv);

}  // namespace keep
