#include "excerpts.h"

#include <algorithm>
#include <unordered_set>

#include "spawning/template_values.h"

namespace warren::detail {
namespace {

/// How many witnesses stand on each side of a node, and at each end of its siblings.
constexpr std::size_t kWitnesses = 8;

/// Some of a template's nodes, with all their ancestors.
class Selection {
 public:
  /// It starts with the members and their descendants.
  Selection(const Prefab& whole, std::span<const std::uint32_t> members) : whole_(whole) {
    std::vector<std::uint32_t> pending(members.begin(), members.end());
    while (!pending.empty()) {
      const std::uint32_t number = pending.back();
      pending.pop_back();
      if (!complete_.insert(number).second) continue;
      for (auto child = whole.nodes[number - 1].links.first_child; child != 0;
           child = whole.nodes[child - 1].links.next) {
        pending.push_back(child);
      }
    }
    for (const std::uint32_t number : complete_) Add(number);
  }

  void Add(std::uint32_t number) {
    while (number != 0 && all_.insert(number).second)
      number = whole_.nodes[number - 1].links.parent;
  }

  void AddWitnesses(const TemplateOutline& outline) {
    const auto add_all = [&](std::span<const std::uint32_t> numbers) {
      all_.insert(numbers.begin(), numbers.end());
    };
    for (const std::uint32_t number : Numbers()) {
      const std::uint32_t parent = whole_.nodes[number - 1].links.parent;
      if (complete_.contains(parent)) continue;
      const std::span<const std::uint32_t> siblings = outline.ChildrenOf(parent);
      const std::size_t rank = outline.PlaceOf(number).rank;
      const std::size_t first = rank - std::min(rank, kWitnesses);
      add_all(siblings.first(std::min(siblings.size(), rank + 1 + kWitnesses)).subspan(first));
      add_all(siblings.first(std::min(siblings.size(), kWitnesses)));
      add_all(siblings.last(std::min(siblings.size(), kWitnesses)));
    }
  }

  std::size_t Count() const { return all_.size(); }
  /// In ascending order.
  std::vector<std::uint32_t> Numbers() const {
    std::vector<std::uint32_t> numbers(all_.begin(), all_.end());
    std::sort(numbers.begin(), numbers.end());
    return numbers;
  }

  /// `numbers` is what `Numbers` gives.
  Prefab Copy(std::span<const std::uint32_t> numbers) const {
    Prefab copy = {whole_.name};
    copy.nodes.reserve(numbers.size());
    const auto renumber = [&](std::size_t number) {
      return Entity::FromBits(NumberAmong(numbers, number));
    };
    for (const std::uint32_t number : numbers) {
      const Prefab::Node& original = whole_.nodes[number - 1];
      Prefab::Node& node = copy.AddNode(NumberAmong(numbers, original.links.parent));
      node.key = original.key;
      node.name = original.name;
      node.renamed_from = original.renamed_from;
      // An only top node is known without its values, which may be those of a whole level.
      if (number == 1 && whole_.tops.size() == 1 && !complete_.contains(number)) continue;
      node.parts = original.parts;
      RenumberReferences(node.parts, renumber);
    }
    return copy;
  }

  /// A node's number in the copy, or 0.
  static std::uint32_t NumberAmong(std::span<const std::uint32_t> numbers, std::size_t number) {
    const auto found = std::lower_bound(numbers.begin(), numbers.end(), number);
    return found != numbers.end() && *found == number
               ? static_cast<std::uint32_t>(found - numbers.begin() + 1)
               : 0;
  }

 private:
  const Prefab& whole_;
  /// The nodes that have all their descendants.
  std::unordered_set<std::uint32_t> complete_;
  std::unordered_set<std::uint32_t> all_;
};

}  // namespace

std::optional<Prefab> TakeExcerpt(const Prefab& whole, const TemplateOutline& outline,
                                  std::span<const std::uint32_t> members,
                                  std::span<const std::uint32_t> others) {
  Selection selection(whole, members);
  for (const std::uint32_t number : others) selection.Add(number);
  // So that it is never empty, even if every member is a bygone top node.
  selection.Add(1);
  selection.AddWitnesses(outline);
  if (2 * selection.Count() > whole.nodes.size()) return std::nullopt;
  const std::vector<std::uint32_t> numbers = selection.Numbers();
  Prefab excerpt = selection.Copy(numbers);
  for (const std::uint32_t number : numbers) excerpt.places.push_back(outline.PlaceOf(number));
  excerpt.whole_digest = outline.Digest();
  return excerpt;
}

std::vector<bool> FindWitnesses(const Prefab& saved, std::span<const std::uint32_t> members) {
  std::vector<bool> witnesses(saved.nodes.size() + 1, saved.IsExcerpt());
  if (!saved.IsExcerpt()) return witnesses;
  Selection needed(saved, members);
  for (std::uint32_t number = 1; number <= saved.nodes.size(); ++number) {
    if (saved.nodes[number - 1].bygone) needed.Add(number);
  }
  for (const std::uint32_t number : needed.Numbers()) witnesses[number] = false;
  return witnesses;
}

std::optional<NodeMatch> MatchUnchanged(const Prefab& excerpt, const Prefab& whole,
                                        const TemplateOutline& outline) {
  if (excerpt.whole_digest != outline.Digest()) return std::nullopt;
  NodeMatch match = {{0}};
  for (std::size_t i = 0; i < excerpt.nodes.size(); ++i) {
    const std::uint32_t number = excerpt.places[i].number;
    const std::uint32_t parent = match.successors[excerpt.nodes[i].links.parent];
    // The digest may be right in a file whose numbers are wrong.
    if (number > whole.nodes.size() ||
        (number != 0 && whole.nodes[number - 1].links.parent != parent)) {
      return std::nullopt;
    }
    match.successors.push_back(number);
  }
  return match;
}

Counterpart CounterpartOf(const Prefab& whole, const NodeMatch& match,
                          std::span<const std::uint32_t> members) {
  std::vector<std::uint32_t> successors;
  for (const std::uint32_t member : members) {
    if (match.successors[member] != 0) successors.push_back(match.successors[member]);
  }
  Selection selection(whole, successors);
  for (const std::uint32_t number : match.successors) selection.Add(number);
  Counterpart counterpart = {{}, selection.Numbers(), match};
  counterpart.prefab = selection.Copy(counterpart.numbers);
  for (std::uint32_t& number : counterpart.match.successors)
    number = Selection::NumberAmong(counterpart.numbers, number);
  return counterpart;
}

}  // namespace warren::detail
