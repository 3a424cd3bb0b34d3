#include "spawning/template_outline.h"

#include <string_view>
#include <unordered_map>

#include "spawning/node_contents.h"

namespace warren::detail {

TemplateOutline::TemplateOutline(const Prefab& whole, const TypeInfo* identifier)
    : places_(whole.nodes.size()) {
  for (std::uint32_t parent = 0; parent <= whole.nodes.size(); ++parent) {
    for (const std::uint32_t child : whole.ChildrenOf(parent)) {
      places_[child - 1].rank = static_cast<std::uint32_t>(children_.size()) - starts_.back();
      children_.push_back(child);
    }
    starts_.push_back(static_cast<std::uint32_t>(children_.size()));
  }
  const std::vector<Content> contents = ContentsOf(whole, identifier);
  std::unordered_map<std::string_view, std::uint32_t> of_name(whole.nodes.size());
  std::unordered_map<std::uint64_t, std::uint32_t> of_content(whole.nodes.size());
  for (std::uint32_t number = 1; number <= whole.nodes.size(); ++number) {
    ++of_name[whole.NameOf(number - 1)];
    ++of_content[contents[number].Digest()];
  }
  for (std::uint32_t number = 1; number <= whole.nodes.size(); ++number) {
    const Prefab::Node& node = whole.nodes[number - 1];
    const Content& content = contents[number];
    Prefab::Place& place = places_[number - 1];
    place.number = number;
    place.seal = SealOf(node, content);
    place.sole_name = !node.name.empty() && of_name[node.name] == 1;
    place.sole_content = !content.IsEmpty() && of_content[content.Digest()] == 1;
    digest_ = MixHashes(MixHashes(digest_, node.links.parent),
                        MixHashes(TypeIdOf(node.name), content.Digest()));
    for (const std::string& name : node.renamed_from) digest_ = MixHashes(digest_, TypeIdOf(name));
  }
}

}  // namespace warren::detail
