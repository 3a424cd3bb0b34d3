#pragma once

#include <cstdint>
#include <span>

#include "schema.h"

// What the program does to a world, from outside its systems.
namespace tanks {

inline constexpr float kFrameSeconds = 1.0F / 60;

/// Spawns the arena, and merges the game mode into it.
warren::Status StartMatch(warren::World& world);

/// Null until a match has started, or has arrived from a server.
Entity FindArena(const warren::World& world);

/// Gives each player a seat, in the two teams by turns, and hands the other seats back to the
/// bots. A player is a client's number, or 0 at the server's own keyboard.
void SeatPlayers(warren::World& world, std::span<const std::uint32_t> players);

/// Null when the player has none.
Entity FindSeat(const warren::World& world, std::uint32_t player);

}  // namespace tanks
