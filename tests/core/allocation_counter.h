#pragma once

#include <cstddef>

namespace kit {

/// How many times this program has called operator new.
std::size_t AllocationCount();

}  // namespace kit
