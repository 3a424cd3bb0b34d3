#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <utility>

#include "store/buffer.h"

namespace warren::detail {

/// Memory for queued commands and events. It is kept for reuse, so a steady frame allocates none.
class ChunkPool {
 public:
  struct Chunk {
    Chunk* next;
    std::size_t size;
  };

  ChunkPool() = default;
  ChunkPool(const ChunkPool&) = delete;
  ChunkPool& operator=(const ChunkPool&) = delete;
  /// Every chunk must have been released.
  ~ChunkPool();

  /// A chunk of at least `size` bytes, header included. Safe on any thread.
  Chunk* Acquire(std::size_t size);
  void Release(Chunk* list);
  /// The total size of every chunk that has ever been acquired.
  std::size_t AcquiredBytes() const { return acquired_.load(std::memory_order_relaxed); }
  /// Frees most of what has gone unused since the last call.
  void Trim();

 private:
  void Free(std::size_t kept_bytes);

  std::mutex mutex_;
  std::size_t used_ = 0;
  std::size_t peak_ = 0;
  std::size_t spare_ = 0;
  Chunk* free_ = nullptr;
  Chunk* free_large_ = nullptr;
  std::atomic<std::size_t> acquired_ = 0;
};

/// Records in order, in chunks from a pool. `Record` has a member `Record* next`.
template <class Record>
class RecordQueue {
 public:
  explicit RecordQueue(ChunkPool& pool) : pool_(pool) {}
  RecordQueue(const RecordQueue&) = delete;
  RecordQueue& operator=(const RecordQueue&) = delete;
  ~RecordQueue() { Clear(); }

  bool Empty() const { return first_ == nullptr; }
  Record* First() const { return first_; }
  Record* Last() const { return last_; }

  /// Appends a record, and sets `payload` to `size` bytes that belong to it.
  Record& Push(std::size_t size, std::size_t alignment, std::byte*& payload) {
    const std::size_t most = alignof(Record) + sizeof(Record) + alignment + size;
    if (static_cast<std::size_t>(limit_ - cursor_) < most) {
      ChunkPool::Chunk* chunk = pool_.Acquire(sizeof(ChunkPool::Chunk) + most);
      (last_chunk_ != nullptr ? last_chunk_->next : first_chunk_) = chunk;
      last_chunk_ = chunk;
      cursor_ = reinterpret_cast<std::byte*>(chunk + 1);
      limit_ = reinterpret_cast<std::byte*>(chunk) + chunk->size;
    }
    auto* record = new (Aligned(cursor_, alignof(Record))) Record();
    payload = Aligned(reinterpret_cast<std::byte*>(record + 1), alignment);
    cursor_ = payload + size;
    (last_ != nullptr ? last_->next : first_) = record;
    last_ = record;
    return *record;
  }

  /// The last payload may grow up to `Limit()`. Say where it ended before the next `Push`.
  std::byte* Limit() const { return limit_; }
  void EndPayloadAt(std::byte* end) { cursor_ = end; }

  /// Moves every record of `other` to the end of this queue.
  void Take(RecordQueue& other) {
    if (other.Empty()) return;
    (last_ != nullptr ? last_->next : first_) = other.first_;
    (last_chunk_ != nullptr ? last_chunk_->next : first_chunk_) = other.first_chunk_;
    last_ = other.last_;
    last_chunk_ = other.last_chunk_;
    cursor_ = other.cursor_;
    limit_ = other.limit_;
    other.Forget();
  }

  /// Frees the records without destroying their payloads.
  void Clear() {
    if (first_chunk_ != nullptr) pool_.Release(first_chunk_);
    Forget();
  }

 private:
  static std::byte* Aligned(std::byte* address, std::size_t alignment) {
    return address + ((0 - reinterpret_cast<std::uintptr_t>(address)) & (alignment - 1));
  }
  void Forget() {
    first_ = last_ = nullptr;
    first_chunk_ = last_chunk_ = nullptr;
    cursor_ = limit_ = nullptr;
  }

  ChunkPool& pool_;
  Record* first_ = nullptr;
  Record* last_ = nullptr;
  ChunkPool::Chunk* first_chunk_ = nullptr;
  ChunkPool::Chunk* last_chunk_ = nullptr;
  std::byte* cursor_ = nullptr;
  std::byte* limit_ = nullptr;
};

}  // namespace warren::detail
