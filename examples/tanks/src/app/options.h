#pragma once

#include <warren/transport.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace tanks {

/// The command line, as `kUsage` describes it.
struct Options {
  bool help = false;
  bool headless = false;
  bool bots = false;
  bool inspect = false;
  std::optional<std::uint64_t> frames;
  std::uint64_t seed = 1;
  std::uint16_t threads = 1;
  std::string load;
  std::string save;
  std::optional<warren::NetworkAddress> host;
  std::optional<warren::NetworkAddress> join;
  std::uint16_t lag = 0;
  std::uint16_t loss = 0;

  /// Whether someone may be looking. Otherwise the match runs flat out, and no edit reaches it.
  bool Live() const { return !headless || inspect || host || join; }
};

extern const char* const kUsage;

/// Prints what is wrong, and returns nothing, when the arguments are bad.
std::optional<Options> ParseOptions(std::span<char* const> arguments);

}  // namespace tanks
