#pragma once

#include <cstddef>

#include "warren/entity.h"

namespace warren {

namespace detail {
class Entities;
/// Null after the last child, and for a stale handle.
Entity NextSibling(const Entities& entities, Entity child);
}  // namespace detail

/// An entity's children, in order. The loop's body may destroy or move the current child, and
/// children that it adds are not visited.
class ChildRange {
 public:
  class Iterator {
   public:
    using value_type = Entity;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const detail::Entities* entities, Entity child, Entity last)
        : entities_(entities),
          child_(child),
          next_(child != last ? detail::NextSibling(*entities, child) : Entity()),
          last_(last) {}

    Entity operator*() const { return child_; }
    Iterator& operator++() { return *this = Iterator(entities_, next_, last_); }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const { return child_ == other.child_; }

   private:
    const detail::Entities* entities_ = nullptr;
    Entity child_;
    Entity next_;
    Entity last_;
  };

  ChildRange(const detail::Entities& entities, Entity first, Entity last)
      : entities_(&entities), first_(first), last_(last) {}

  Iterator begin() const { return {entities_, first_, last_}; }
  Iterator end() const { return {}; }
  bool empty() const { return !first_; }
  /// Counts them, in linear time.
  std::size_t size() const {
    std::size_t count = 0;
    for (Iterator child = begin(); child != end(); ++child) ++count;
    return count;
  }

 private:
  const detail::Entities* entities_;
  Entity first_;
  Entity last_;
};

}  // namespace warren
