#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "warren/departure.h"
#include "warren/result.h"

namespace warren::net {

/// What is wrong with something that was received, if anything is.
using Fault = std::optional<Departure>;
inline Departure Malformed(std::string what) { return {LeaveReason::kMalformed, std::move(what)}; }
Fault MalformedUnless(const Status& decoded);

/// A reason, with its usual sentence.
Departure Because(LeaveReason reason);

/// Text from the other end, cut short and without control characters.
std::string Printable(std::string_view text);

}  // namespace warren::net
