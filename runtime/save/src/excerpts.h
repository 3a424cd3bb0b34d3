#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "spawning/node_match.h"
#include "spawning/template_outline.h"
#include "warren/detail/prefab.h"

// A subtree's save holds only an excerpt of a large template. The nodes of the subtree's entities
// are its *members*. It has those, their descendants and ancestors, and some *witnesses*: siblings
// of the others, which only help to find them in a later version.
namespace warren::detail {

/// A template of no more nodes than this is always saved whole.
inline constexpr std::size_t kMostNodesSavedWhole = 128;

/// The excerpt for these members, which also has the nodes `others` without their descendants.
/// Empty when it would be most of the template.
std::optional<Prefab> TakeExcerpt(const Prefab& whole, const TemplateOutline& outline,
                                  std::span<const std::uint32_t> members,
                                  std::span<const std::uint32_t> others);

/// By node number, whether a saved template has the node only as a witness.
std::vector<bool> FindWitnesses(const Prefab& saved, std::span<const std::uint32_t> members);

/// The match of an excerpt with the template that it was taken from; or empty, if that is another.
std::optional<NodeMatch> MatchUnchanged(const Prefab& excerpt, const Prefab& whole,
                                        const TemplateOutline& outline);

/// What an excerpt's nodes have become, with all that its members now have below them.
struct Counterpart {
  Prefab prefab;
  /// Its nodes' numbers in the whole template.
  std::vector<std::uint32_t> numbers;
  /// From the excerpt to `prefab`.
  NodeMatch match;
};

/// `match` is from the excerpt to `whole`, and `members` are numbers in the excerpt.
Counterpart CounterpartOf(const Prefab& whole, const NodeMatch& match,
                          std::span<const std::uint32_t> members);

}  // namespace warren::detail
