#pragma once

#include <span>
#include <string>

#include "warren/reflection.h"

namespace warren::test {

/// Has libprotobuf fill each message with seeded random values, and checks that Warren reads those
/// values from its bytes and writes bytes that it reads as the same message. `descriptor_set` is
/// what `protoc --include_imports --descriptor_set_out` writes.
void ExpectWireRoundTrips(const std::string& descriptor_set, std::span<const TypeInfo* const> types,
                          int rounds);

}  // namespace warren::test
