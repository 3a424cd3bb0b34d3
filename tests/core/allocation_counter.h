#pragma once

#include <cstddef>

namespace kit {

/// How many times this program has called operator new.
std::size_t AllocationCount();
/// How many of those have yet to be deleted.
std::size_t LiveAllocationCount();

}  // namespace kit
