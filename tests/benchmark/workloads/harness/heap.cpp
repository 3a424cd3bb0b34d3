#include "harness/heap.h"

#include <malloc.h>

#include <atomic>
#include <cerrno>

namespace bench {
namespace {

std::atomic<bool> counting = false;
std::atomic<std::size_t> allocations = 0;

void* Counted(void* block) {
  if (counting.load(std::memory_order_relaxed)) ++allocations;
  return block;
}

}  // namespace

std::size_t LiveHeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void ReleaseFreePages() { malloc_trim(0); }

void StartCountingAllocations() {
  allocations = 0;
  counting = true;
}

std::size_t StopCountingAllocations() {
  counting = false;
  return allocations;
}

}  // namespace bench

// These replace glibc's entry points in the whole program, and forward to its allocator.
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept { return bench::Counted(__libc_malloc(size)); }
void* calloc(std::size_t count, std::size_t size) noexcept {
  return bench::Counted(__libc_calloc(count, size));
}
void* realloc(void* block, std::size_t size) noexcept {
  return bench::Counted(__libc_realloc(block, size));
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return bench::Counted(__libc_memalign(alignment, size));
}
int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  *block = aligned_alloc(alignment, size);
  return *block != nullptr ? 0 : ENOMEM;
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
