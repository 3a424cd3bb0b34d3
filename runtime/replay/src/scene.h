#pragma once

#include <string>
#include <string_view>

#include "calls/call_player.h"

// A scene is a whole world as bytes: a save, and calls that put back what a save lacks.
namespace warren::replay {

inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 31U;
inline constexpr std::uint32_t kSaveField = 2;

/// No command may be waiting.
Result<std::string> WriteScene(World& world);
/// Replaces what the world holds. If the save in it cannot be read, nothing changes.
Status LoadScene(World& world, std::string_view scene, CallPlayer& player);

}  // namespace warren::replay
