#include "queues/arena.h"

#include <bit>

namespace warren::detail {
namespace {

constexpr std::size_t kChunkSize = std::size_t{16} << 10U;

}  // namespace

ChunkPool::~ChunkPool() { Free(0); }

ChunkPool::Chunk* ChunkPool::Acquire(std::size_t size) {
  size = std::max(kChunkSize, std::bit_ceil(size));
  acquired_.fetch_add(size, std::memory_order_relaxed);
  const std::lock_guard lock(mutex_);
  Chunk** link = size == kChunkSize ? &free_ : &free_large_;
  while (*link != nullptr && (*link)->size != size) link = &(*link)->next;
  Chunk* chunk = *link;
  if (chunk != nullptr) {
    *link = std::exchange(chunk->next, nullptr);
    spare_ -= size;
  } else {
    chunk = new (MakeBuffer(size).release()) Chunk{nullptr, size};
  }
  peak_ = std::max(peak_, used_ += size);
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
    used_ -= chunk->size;
    spare_ += chunk->size;
  }
}

void ChunkPool::Trim() {
  constexpr std::size_t kKeptBytes = std::size_t{1} << 20U;
  Free(4 * std::exchange(peak_, used_) + kKeptBytes);
}

void ChunkPool::Free(std::size_t kept_bytes) {
  for (Chunk** list : {&free_large_, &free_}) {
    while (*list != nullptr && spare_ > kept_bytes) {
      Chunk* chunk = std::exchange(*list, (*list)->next);
      spare_ -= chunk->size;
      AlignedDelete()(reinterpret_cast<std::byte*>(chunk));
    }
  }
}

}  // namespace warren::detail
