#pragma once

#include <cstddef>

// Measures glibc's heap, which serves the C and the C++ contestants alike.
namespace bench {

/// The bytes in use, with the allocator's overhead for each block.
std::size_t LiveHeapBytes();

/// Gives the heap's free pages back to the system, so that whoever allocates next pays for new
/// ones.
void ReleaseFreePages();

void StartCountingAllocations();
/// How many blocks all threads have allocated or resized since the start.
std::size_t StopCountingAllocations();

}  // namespace bench
