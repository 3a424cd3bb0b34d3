#pragma once

#include <cstddef>
#include <type_traits>

namespace warren::detail {

/// A forward iterator over any range that has `operator[]`.
template <class Range, class T>
class IndexIterator {
 public:
  using value_type = T;
  using difference_type = std::ptrdiff_t;

  IndexIterator() = default;
  IndexIterator(const Range* range, std::size_t index) : range_(range), index_(index) {}

  const T& operator*() const { return (*range_)[index_]; }
  const T* operator->() const { return &**this; }
  IndexIterator& operator++() {
    ++index_;
    return *this;
  }
  IndexIterator operator++(int) { return {range_, index_++}; }
  bool operator==(const IndexIterator& other) const { return index_ == other.index_; }

 private:
  const Range* range_ = nullptr;
  std::size_t index_ = 0;
};

}  // namespace warren::detail
