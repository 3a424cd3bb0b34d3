#pragma once

#include <cstdint>
#include <limits>

#include "warren/fields.h"

// What a world does to the values that it holds.
namespace warren::detail {

/// The expiry of a component that has no lifetime.
inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// Carries an edit of a template to a value that was made from it: each field in which `live` still
/// equals `before` takes its value from `after`. A list or an `indivisible` message counts as one
/// field. With `keep_state`, `state` fields stay. Returns whether anything changed.
bool FollowEdit(View live, ConstView before, ConstView after, bool keep_state);

/// Whether the two differ in nothing but `transient` fields.
bool EqualWhenStored(ConstView a, ConstView b);

/// About how much memory the message takes, with its strings and lists.
std::size_t BytesOf(ConstView message);

/// Folds the message into `seed`, leaving out `transient` fields. Messages that are `Equal` after
/// `map` give the same result on every platform.
std::uint64_t HashValue(ConstView message, std::uint64_t seed, ReferenceMap map);

}  // namespace warren::detail
