#include "spawning/node_contents.h"

#include <algorithm>
#include <unordered_map>

#include "spawning/template_values.h"

namespace warren::detail {
namespace {

bool IsStored(const Prefab::Part& part) { return !part.store->type.Info().transient; }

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

}  // namespace

std::vector<Content> ContentsOf(const Prefab& prefab, const TypeInfo* identifier) {
  std::vector<Content> contents(prefab.nodes.size() + 1);
  for (auto number = static_cast<std::uint32_t>(prefab.nodes.size()); number != 0; --number) {
    const Prefab::Node& node = prefab.nodes[number - 1];
    Content& content = contents[number];
    const auto meaning = [&](Entity reference) { return Meaning(prefab, number, reference); };
    for (const Prefab::Part& part : node.parts) {
      const TypeInfo& type = part.store->type.Info();
      if (!IsStored(part) || &type == identifier) continue;
      content.Add(type.id, part.instances.size());
      for (std::size_t i = 0; i < part.instances.size(); ++i) {
        content.Add(MixHashes(type.id, i), part.instances[i], true, meaning);
      }
    }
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

bool AreKin(const Prefab::Node& a, const Prefab::Node& b) {
  const auto first = std::count_if(a.parts.begin(), a.parts.end(), IsStored);
  const auto second = std::count_if(b.parts.begin(), b.parts.end(), IsStored);
  const auto shared = std::count_if(a.parts.begin(), a.parts.end(), [&](const Prefab::Part& part) {
    return IsStored(part) && b.PartOf(*part.store) != nullptr;
  });
  return shared == std::min(first, second) || 2 * shared > first + second - shared;
}

}  // namespace warren::detail
