#include "runaways.h"

#include <algorithm>
#include <utility>

#include "digests.h"
#include "warren/reflection.h"

namespace warren::lua {
namespace {

/// Parts of a budget: what any call may do unwatched, and what paused ones share in an update.
constexpr std::uint64_t kUnwatchedPart = 1000;
constexpr std::uint64_t kSharedPart = 16;
/// Finding a call's line at every look would slow it.
constexpr std::size_t kLooksPerSample = 8;

std::uint64_t DigestOfLine(lua_State* lua, lua_Debug* where) {
  lua_getinfo(lua, "Sl", where);
  return Combine(TypeIdOf(where->source), static_cast<std::uint64_t>(where->currentline));
}

}  // namespace

void Runaways::BeginCall(std::uint64_t budget, std::uint64_t usual) {
  watch_from_ = budget / kUnwatchedPart;
  pause_from_ = watch_from_ + usual + spare_ / 2;
  resumed_ = false;
  looks_ = 0;
}

bool Runaways::ResumeCall(std::uint64_t spent, std::uint64_t& granted, bool bulky) {
  if (bulky && bulky_share_ == 0) return false;
  granted += bulky ? std::exchange(bulky_share_, 0) : share_;
  if (granted <= spent) {
    ++paused_;
    return false;
  }
  pause_from_ = granted;
  resumed_ = true;
  looks_ = 0;
  return true;
}

bool Runaways::ShouldPause(lua_State* lua, lua_Debug* where, std::uint64_t spent) {
  if (resumed_) return spent >= pause_from_;
  if (spent < watch_from_) return false;
  if (looks_ % kLooksPerSample == 0) {
    last_lines_[looks_ / kLooksPerSample % last_lines_.size()] = DigestOfLine(lua, where);
  }
  ++looks_;
  return spent >= pause_from_ && !lines_.empty() && lines_.contains(DigestOfLine(lua, where));
}

void Runaways::NotePause() {
  ++paused_;
  if (!resumed_) spare_ /= 2;
}

void Runaways::NoteOverrun(std::uint64_t budget) {
  const std::size_t samples = (looks_ + kLooksPerSample - 1) / kLooksPerSample;
  if (lines_.empty()) spare_ = budget / 2;
  lines_.insert(last_lines_.begin(), last_lines_.begin() + std::min(samples, last_lines_.size()));
}

void Runaways::EndUpdate(std::uint64_t budget) {
  const std::uint64_t shared = budget / kSharedPart;
  share_ = std::max<std::uint64_t>(shared / std::max<std::uint64_t>(paused_, 1), 1);
  bulky_share_ = std::max<std::uint64_t>(shared, 1);
  spare_ = std::min(spare_ + shared, budget / 2);
  paused_ = 0;
}

}  // namespace warren::lua
