# The game mode, which is merged into an arena.
- ~Merge:
  Rules:
    captures_to_win: 5
    match_seconds: 300
    respawn_seconds: 5
    supply_seconds: 2
  Match:
  Script: {filename: rules.lua}
