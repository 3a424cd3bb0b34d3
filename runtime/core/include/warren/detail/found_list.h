#pragma once

#include <cstddef>
#include <span>

#include "warren/entity.h"

// What a `Many` term holds when it looks along links or at children.
namespace warren::detail {

struct Outbox;

/// One instance of a component, and the entity that the lookup led to.
struct Found {
  const void* value;
  Entity entity;
};

/// It is filled when first read, in memory that the outbox lends until the end of the call.
class FoundList {
 public:
  constexpr FoundList(const void* term, Outbox* outbox, Entity entity)
      : term_(term), outbox_(outbox), entity_(entity) {}
  FoundList(const FoundList&) = delete;
  FoundList& operator=(const FoundList&) = delete;
  constexpr ~FoundList() {
    if (outbox_ != nullptr && buffer_ != nullptr) GiveBack();
  }

  std::span<const Found> All() const {
    if (buffer_ == nullptr) Fill();
    return found_;
  }
  /// It stops at the first.
  bool Any() const;

 private:
  void Fill() const;
  void GiveBack() const noexcept;

  const void* term_;
  Outbox* outbox_;
  Entity entity_;
  mutable void* buffer_ = nullptr;
  mutable std::span<const Found> found_ = {};
};

template <class T>
class FoundIterator {
 public:
  using value_type = T;
  using difference_type = std::ptrdiff_t;

  FoundIterator() = default;
  explicit FoundIterator(const Found* place) : place_(place) {}

  const T& operator*() const { return *static_cast<const T*>(place_->value); }
  const T* operator->() const { return &**this; }
  FoundIterator& operator++() {
    ++place_;
    return *this;
  }
  FoundIterator operator++(int) { return FoundIterator(place_++); }
  bool operator==(const FoundIterator& other) const = default;

 private:
  const Found* place_ = nullptr;
};

}  // namespace warren::detail
