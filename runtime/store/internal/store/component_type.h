#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "warren/detail/cell_ops.h"
#include "warren/detail/compiler.h"
#include "warren/detail/multi_list.h"
#include "warren/value.h"

namespace warren::detail {

/// The address of every tag.
std::byte* TagAddress();

/// `memcpy`, without a call for the sizes that most components have.
WARREN_GNU(always_inline) inline void CopyBytes(void* to, const void* from, std::size_t size) {
  auto* out = static_cast<std::byte*>(to);
  const auto* in = static_cast<const std::byte*>(from);
  const auto both_ends = [&](std::size_t part) {
    std::memcpy(out, in, part);
    std::memcpy(out + size - part, in + size - part, part);
  };
  if (size < 16) {
    // A load that spans two recent stores would wait for every store before them.
    if (size % 4 == 0) [[likely]] {
      if (size >= 4) std::memcpy(out, in, 4);
      if (size >= 8) std::memcpy(out + 4, in + 4, 4);
      if (size >= 12) std::memcpy(out + 8, in + 8, 4);
    } else {
      for (std::size_t i = 0; i < size; ++i) out[i] = in[i];
    }
  } else if (size <= 32) {
    both_ends(16);
  } else if (size <= 64) {
    both_ends(32);
  } else {
    std::memcpy(out, in, size);
  }
}

/// Creates, moves and destroys one type of component in raw memory.
///
/// An *instance* is the struct followed by its `RuntimeData` and its `Birth`, if it has them. A
/// *cell* is what one entity has: an instance or, for a `multi` component, a `MultiList` of them.
class ComponentType {
 public:
  explicit ComponentType(const TypeInfo& info);

  const TypeInfo& Info() const { return info_; }
  const ComponentOps& Ops() const { return ops_; }
  bool IsMulti() const { return info_.multi; }
  std::size_t CellSize() const { return cell_size_; }
  std::size_t CellAlignment() const {
    return IsMulti() ? alignof(MultiList) : ops_.stored_alignment;
  }
  /// Whether a cell is no more than its bytes, with no `RuntimeData` to construct.
  bool IsPlain() const { return plain_; }

  /// 0 for a type that has none.
  Birth BirthOf(const void* instance) const;
  void SetBirth(void* instance, Birth birth) const;

  /// These make a new instance, with a default `RuntimeData` and the next birth.
  void CopyInstance(void* to, const void* value) const;
  void MoveInstance(void* to, void* value) const {
    if (plain_) return CopyBytes(to, value, cell_size_);
    MoveComplexInstance(to, value);
  }

  bool RelocatesTrivially() const { return trivial_instance_ || IsMulti(); }
  /// Moves `count` cells to uninitialised memory, ending the old ones.
  void RelocateCells(std::byte* to, std::byte* from, std::size_t count) const {
    if (RelocatesTrivially()) return CopyBytes(to, from, count * cell_size_);
    RelocateInstances(to, from, count);
  }
  bool NeedsDestroy() const { return !trivial_instance_ || IsMulti(); }
  void DestroyCell(void* cell) const;
  void DestroyInstance(void* instance) const;

  /// Counts ignored instances too.
  std::size_t InstanceCount(const void* cell) const {
    return IsMulti() ? static_cast<const MultiList*>(cell)->size : 1;
  }
  void* Instance(void* cell, std::size_t index) const {
    if (!IsMulti()) return cell;
    return static_cast<MultiList*>(cell)->data + index * ops_.stored_size;
  }

  void RelocateInstances(std::byte* to, std::byte* from, std::size_t count) const;
  MultiList AllocateList(std::uint32_t capacity) const;
  void FreeList(const MultiList& list) const;
  /// Makes room for an instance after the visible ones, and returns its index.
  std::size_t InsertInstance(MultiList& list, double expiry) const;
  /// Where to construct the next instance of a cell that a `RowPlan` has just built.
  void* NextInstance(void* cell, double expiry) const {
    return IsMulti() ? Instance(cell, InsertInstance(*static_cast<MultiList*>(cell), expiry))
                     : cell;
  }
  /// Destroys the instances at `indices`, which ascend and leave at least one.
  void EraseInstances(MultiList& list, std::span<const std::size_t> indices) const;
  /// Moves each instance, with its lifetime and `RuntimeData`, to another index.
  void Rearrange(MultiList& list, std::span<const std::size_t> destinations) const;
  /// Moves the instances that were marked as ignored behind the visible ones.
  void HideIgnored(MultiList& list) const;

 private:
  void MoveComplexInstance(void* to, void* value) const;
  void BeginInstance(void* instance) const;
  void MoveBetween(MultiList& to, std::size_t to_index, MultiList& from,
                   std::size_t from_index) const;

  const TypeInfo& info_;
  ComponentOps ops_;
  std::size_t cell_size_;
  bool trivial_instance_;
  bool plain_;
  mutable Birth last_birth_ = 0;
};

}  // namespace warren::detail
