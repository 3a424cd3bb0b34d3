#include "events/arena.h"

#include <bit>

namespace warren::detail {
namespace {

constexpr std::size_t kChunkSize = std::size_t{16} << 10U;

}  // namespace

ChunkPool::Chunk* ChunkPool::Acquire(std::size_t size) {
  size = std::max(kChunkSize, std::bit_ceil(size));
  acquired_.fetch_add(size, std::memory_order_relaxed);
  const std::lock_guard lock(mutex_);
  Chunk** link = size == kChunkSize ? &free_ : &free_large_;
  while (*link != nullptr && (*link)->size != size) link = &(*link)->next;
  if (*link == nullptr) {
    return new (memory_.emplace_back(MakeBuffer(size)).get()) Chunk{nullptr, size};
  }
  Chunk* chunk = *link;
  *link = chunk->next;
  chunk->next = nullptr;
  return chunk;
}

void ChunkPool::Release(Chunk* list) {
  const std::lock_guard lock(mutex_);
  while (list != nullptr) {
    Chunk* chunk = list;
    list = list->next;
    Chunk*& free = chunk->size == kChunkSize ? free_ : free_large_;
    chunk->next = free;
    free = chunk;
  }
}

}  // namespace warren::detail
