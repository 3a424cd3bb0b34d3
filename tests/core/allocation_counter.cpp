// Replaces operator new, so its tests are a program of their own.

#include "core/allocation_counter.h"

#include <malloc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::size_t allocations = 0;
std::size_t deletions = 0;
std::size_t live_bytes = 0;
std::size_t most_bytes = SIZE_MAX;

void* TryAllocate(std::size_t size, std::size_t alignment) {
  if (live_bytes + size > most_bytes) return nullptr;
  ++allocations;
  alignment = std::max(alignment, sizeof(void*));
  void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  live_bytes += malloc_usable_size(memory);
  return memory;
}

void* Allocate(std::size_t size, std::size_t alignment) {
  void* memory = TryAllocate(size, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void Free(void* memory) {
  if (memory != nullptr) ++deletions;
  live_bytes -= malloc_usable_size(memory);
  std::free(memory);  // NOLINT(cppcoreguidelines-no-malloc): this is what delete is made of.
}

}  // namespace

// NOLINTBEGIN(cppcoreguidelines-no-malloc): these are what new and delete are made of.
void* operator new(std::size_t size) { return Allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return TryAllocate(size, alignof(std::max_align_t));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return Allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { Free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { Free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { Free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  Free(memory);
}
// NOLINTEND(cppcoreguidelines-no-malloc)

std::size_t kit::AllocationCount() { return allocations; }
std::size_t kit::LiveAllocationCount() { return allocations - deletions; }
std::size_t kit::LiveBytes() { return live_bytes; }
void kit::LimitMemory(std::optional<std::size_t> more_bytes) {
  most_bytes = more_bytes ? live_bytes + *more_bytes : SIZE_MAX;
}
