#include "spawning/node_contents.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <unordered_map>

#include "spawning/template_values.h"

namespace warren::detail {
namespace {

bool IsStored(const Prefab::Part& part) { return !part.type->transient; }

/// Node numbers shift with every insertion, so a reference counts as its target's name. The
/// holder's own name and its near ancestors' may be what has changed, so those count by distance.
Entity Meaning(const Prefab& prefab, std::uint32_t holder, Entity reference) {
  if (!IsNodeReference(reference) || reference.Bits() > prefab.nodes.size()) return {};
  constexpr std::uint64_t kNear = 16;
  for (std::uint64_t up = 1; holder != 0 && up <= kNear; ++up) {
    if (holder == reference.Bits()) return Entity::FromBits(up);
    holder = prefab.nodes[holder - 1].links.parent;
  }
  return Entity::FromBits(
      TypeIdOf(prefab.NameOf(static_cast<std::uint32_t>(reference.Bits() - 1))));
}

void AddParts(const Prefab& prefab, std::uint32_t number, const TypeInfo* identifier,
              bool with_references, Content& content) {
  const auto meaning = [&](Entity reference) {
    return with_references ? Meaning(prefab, number, reference) : Entity();
  };
  for (const Prefab::Part& part : prefab.nodes[number - 1].parts) {
    const TypeInfo& type = *part.type;
    if (!IsStored(part) || &type == identifier) continue;
    content.Add(type.id, part.instances.size());
    for (std::size_t i = 0; i < part.instances.size(); ++i) {
      content.Add(MixHashes(type.id, i), part.instances[i], true, meaning);
    }
  }
}

}  // namespace

std::vector<Content> ContentsOf(const Prefab& prefab, const TypeInfo* identifier) {
  std::vector<Content> contents(prefab.nodes.size() + 1);
  for (auto number = static_cast<std::uint32_t>(prefab.nodes.size()); number != 0; --number) {
    const Prefab::Node& node = prefab.nodes[number - 1];
    Content& content = contents[number];
    AddParts(prefab, number, identifier, true, content);
    std::unordered_map<std::string_view, std::uint64_t> namesakes;
    for (auto child = node.links.first_child; child != 0;
         child = prefab.nodes[child - 1].links.next) {
      if (prefab.nodes[child - 1].bygone && !node.bygone) continue;
      const std::string_view name = prefab.NameOf(child - 1);
      content.Add(MixHashes(~TypeIdOf(name), namesakes[name]++), contents[child].Digest());
    }
    content.Seal();
  }
  return contents;
}

std::uint64_t SealOf(const Prefab::Node& node, const Content& content) {
  const bool refers =
      std::any_of(node.parts.begin(), node.parts.end(),
                  [](const Prefab::Part& part) { return part.has_references && IsStored(part); });
  return refers || node.links.first_child != 0 ? content.Digest() | 1U : 0;
}

std::vector<Content> SealedContentsOf(const Prefab& prefab, const TypeInfo* identifier) {
  std::vector<Content> contents = ContentsOf(prefab, identifier);
  for (std::uint32_t number = 1; number <= prefab.nodes.size(); ++number) {
    const Prefab::Node& node = prefab.nodes[number - 1];
    Content& content = contents[number];
    const std::uint64_t seal =
        prefab.IsExcerpt() && !node.bygone ? prefab.places[number - 1].seal : SealOf(node, content);
    if (seal == 0) continue;
    content = {};
    AddParts(prefab, number, identifier, false, content);
    content.Add(0, seal);
    content.Seal();
  }
  return contents;
}

Content OwnContentOf(const Prefab& prefab, std::uint32_t number, const TypeInfo* identifier,
                     bool with_references) {
  Content content;
  AddParts(prefab, number, identifier, with_references, content);
  content.Seal();
  return content;
}

std::vector<std::uint64_t> MarksOfChildren(const Prefab& prefab, std::uint32_t number,
                                           std::span<const Content> contents) {
  std::vector<std::uint64_t> marks;
  for (const std::uint32_t child : prefab.ChildrenOf(number)) {
    if (!prefab.NameOf(child - 1).empty()) marks.push_back(TypeIdOf(prefab.NameOf(child - 1)));
    for (const Content::Trait& trait : contents[child].Traits())
      marks.push_back(MixHashes(trait.place, trait.digest));
  }
  std::sort(marks.begin(), marks.end());
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  return marks;
}

std::vector<std::pair<std::size_t, std::size_t>> PairByMarks(Marks before, Marks after) {
  // A mark that many have tells nothing, and following it would take too long.
  constexpr std::size_t kMostHolders = 4;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> holders;
  for (std::size_t to = 0; to < after.size(); ++to) {
    for (const std::uint64_t mark : after[to]) holders[mark].push_back(to);
  }
  struct Best {
    void Offer(std::size_t index, std::size_t count) {
      if (count >= votes) other = count > votes ? index : kUnpaired;
      votes = std::max(votes, count);
    }
    std::size_t other = kUnpaired;
    std::size_t votes = 0;
  };
  std::vector<Best> of_before(before.size());
  std::vector<Best> of_after(after.size());
  for (std::size_t from = 0; from < before.size(); ++from) {
    std::map<std::size_t, std::size_t> votes;
    for (const std::uint64_t mark : before[from]) {
      const auto found = holders.find(mark);
      if (found == holders.end() || found->second.size() > kMostHolders) continue;
      for (const std::size_t to : found->second) ++votes[to];
    }
    for (const auto& [to, count] : votes) {
      of_before[from].Offer(to, count);
      of_after[to].Offer(from, count);
    }
  }
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t from = 0; from < before.size(); ++from) {
    const std::size_t to = of_before[from].other;
    if (to == kUnpaired || of_after[to].other != from) continue;
    std::vector<std::uint64_t> shared;
    std::set_intersection(before[from].begin(), before[from].end(), after[to].begin(),
                          after[to].end(), std::back_inserter(shared));
    if (2 * shared.size() > std::min(before[from].size(), after[to].size()))
      pairs.emplace_back(from, to);
  }
  return pairs;
}

bool AreKin(const Prefab::Node& a, const Prefab::Node& b) {
  const auto first = std::count_if(a.parts.begin(), a.parts.end(), IsStored);
  const auto second = std::count_if(b.parts.begin(), b.parts.end(), IsStored);
  const auto shared = std::count_if(a.parts.begin(), a.parts.end(), [&](const Prefab::Part& part) {
    return IsStored(part) && b.PartOf(*part.type) != nullptr;
  });
  return shared == std::min(first, second) || 2 * shared > first + second - shared;
}

}  // namespace warren::detail
