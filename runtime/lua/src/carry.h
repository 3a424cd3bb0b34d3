#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "variables.h"

// Decides what a script that has just run its top level takes over from the one before it.
namespace warren::lua {

/// It borrows the texts of what it was made from.
struct Carry {
  /// An object of the old script, of the new one, or of both.
  struct Thing {
    Object::Kind kind = kTable;
    /// An index into `texts`.
    std::int64_t name = 0;
    /// Its index among the old script's variables, and among those of the new top level.
    std::optional<std::size_t> saved = {};
    std::optional<std::size_t> fresh = {};
    /// Whether a write stores it, though what the edit has made of it is not known.
    bool in_doubt = false;
  };
  /// Its atoms index `texts` and `things`.
  struct Write {
    std::size_t thing = 0;
    Atom key;
    Atom value;
  };

  std::vector<std::string_view> texts;
  std::vector<Thing> things;
  std::vector<Write> writes;
};

/// `saved` and `history` must be sound. Unless `edited`, everything is taken over, since a top
/// level that reads the world may give other values each time.
Carry PlanCarry(const Variables& saved, const History& history, const Variables& fresh,
                bool edited);

}  // namespace warren::lua
