#pragma once

#include <cstdint>
#include <string>

namespace warren {

enum class LeaveReason : std::uint8_t {
  /// The other end could not be reached, or fell silent.
  kTimedOut,
  kLeft,
  kServerStopped,
  kKicked,
  kServerFull,
  kWrongVersion,
  kWrongSchema,
  kWrongToken,
  kMalformed,
  kOversized,
  kTooFrequent,
  /// The client sent an event that is not `from_client`.
  kForbidden,
  /// The client did not keep up with what it was sent.
  kTooSlow,
  /// The server's key is not the one that the client pinned, or an end could not prove its key.
  kWrongKey,
};

/// Why a connection ended.
struct Departure {
  LeaveReason reason = LeaveReason::kLeft;
  /// A sentence for a log. Never empty.
  std::string message = {};
};

}  // namespace warren
