#pragma once

#include <cstddef>
#include <optional>

namespace kit {

/// How many times this program has called operator new.
std::size_t AllocationCount();
/// How many of those have yet to be deleted.
std::size_t LiveAllocationCount();
std::size_t LiveBytes();
/// Makes `new` fail once so much more is in use than now.
void LimitMemory(std::optional<std::size_t> more_bytes);

}  // namespace kit
