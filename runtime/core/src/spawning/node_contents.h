#pragma once

#include <span>
#include <utility>
#include <vector>

#include "warren/detail/alignment.h"
#include "warren/detail/prefab.h"

namespace warren::detail {

/// By node number, what a save would hold of each node and its descendants, apart from the node's
/// own name. `identifier` is the component that has that, or null.
std::vector<Content> ContentsOf(const Prefab& prefab, const TypeInfo* identifier);

/// A node's `Prefab::Place::seal`, given its content.
std::uint64_t SealOf(const Prefab::Node& node, const Content& content);

/// Contents by which an excerpt compares with a whole template: a seal stands for each node's
/// descendants and references.
std::vector<Content> SealedContentsOf(const Prefab& prefab, const TypeInfo* identifier);

/// That of the node's components alone.
Content OwnContentOf(const Prefab& prefab, std::uint32_t number, const TypeInfo* identifier,
                     bool with_references);

/// The distinct names and values of a node's children, sorted, whatever their order.
std::vector<std::uint64_t> MarksOfChildren(const Prefab& prefab, std::uint32_t number,
                                           std::span<const Content> contents);

using Marks = std::span<const std::vector<std::uint64_t>>;

/// Pairs the indices of two that share more marks with each other than with any other, and over
/// half.
std::vector<std::pair<std::size_t, std::size_t>> PairByMarks(Marks before, Marks after);

/// Whether one can be an edit of the other: it has all of the other's components, or most of the
/// components of the two are shared.
bool AreKin(const Prefab::Node& a, const Prefab::Node& b);

}  // namespace warren::detail
