#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "warren/detail/alignment.h"
#include "warren/detail/prefab.h"

namespace warren::detail {

/// The children of one node, in one version of a template.
struct Siblings {
  const Prefab& prefab;
  std::span<const std::uint32_t> numbers;
  /// By node number.
  std::span<const Content> contents;
};

/// The numbers of those among `whole` that an excerpt's siblings may have become. The others are
/// taken for what the excerpt left out, so that a node which has gone is not found in one of them.
std::vector<std::uint32_t> CandidatesFor(const Siblings& excerpt, const Siblings& whole);

}  // namespace warren::detail
