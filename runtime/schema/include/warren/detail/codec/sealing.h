#pragma once

#include "warren/detail/codec/wire.h"
#include "warren/envelope.h"
#include "warren/function_ref.h"

namespace warren::detail {

/// As `SealEnvelope`, for a long payload, which `write` puts straight into place.
std::string SealInPlace(const StoredFormat& format, FunctionRef<void(WireWriter&)> write);

}  // namespace warren::detail
