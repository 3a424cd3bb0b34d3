#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "warren/detail/prefab.h"

namespace warren::detail {

/// What excerpts say of a whole template, worked out once so that each costs only its own nodes.
class TemplateOutline {
 public:
  /// `identifier` is the component that names entities, or null.
  TemplateOutline(const Prefab& whole, const TypeInfo* identifier);

  /// The same for two templates whose nodes are equal, number by number.
  std::uint64_t Digest() const { return digest_; }
  const Prefab::Place& PlaceOf(std::uint32_t number) const { return places_[number - 1]; }
  /// As `Prefab::ChildrenOf`.
  std::span<const std::uint32_t> ChildrenOf(std::uint32_t number) const {
    return std::span(children_).subspan(starts_[number], starts_[number + 1] - starts_[number]);
  }

 private:
  std::uint64_t digest_ = 0;
  std::vector<Prefab::Place> places_;
  /// Every node, by parent, and where each parent's children start.
  std::vector<std::uint32_t> children_;
  std::vector<std::uint32_t> starts_ = {0};
};

}  // namespace warren::detail
