#include "editing/layer_finder.h"

#include <algorithm>

#include "entities/keywords.h"

namespace warren::authoring {

const EntitySpec* LayerFinder::LastLayer(const TemplateFile& file, std::uint32_t node) {
  const std::vector<const EntitySpec*>& layers = nodes_[node].layers;
  const auto last = std::find_if(layers.rbegin(), layers.rend(), [&](const EntitySpec* layer) {
    return shop_.FileOf(*layer) == &file;
  });
  return last != layers.rend() ? *last : nullptr;
}

bool LayerFinder::Reaches(const TemplateFile& file, std::uint32_t node) {
  while (node != NodePatch::kTop && LastLayer(file, node) == nullptr) node = nodes_[node].parent;
  return node != NodePatch::kTop;
}

bool LayerFinder::IsShared(const EntitySpec& layer) {
  const EntitySpec* entry = &layer;
  while (const EntitySpec* owner = shop_.NestOf(*entry).owner) entry = owner;
  return shop_.Uses(layer) > shop_.Uses(*entry);
}

const EntitySpec* LayerFinder::LastOwnLayer(const TemplateFile& file, std::uint32_t node) {
  const EntitySpec* last = LastLayer(file, node);
  return last != nullptr && !IsShared(*last) ? last : nullptr;
}

SourceNode& LayerFinder::MapFor(const TemplateFile& file, std::uint32_t node) {
  const EntitySpec* own = LastOwnLayer(file, node);
  return own != nullptr ? shop_.MapOf(*own) : NewOverride(file, node);
}

SourceNode& LayerFinder::NewOverride(const TemplateFile& file, std::uint32_t node) {
  SourceNode*& made = made_[{&file, node}];
  if (made != nullptr) return *made;
  // It must come after an override that it shares with others.
  const EntitySpec* anchor = LastLayer(file, node);
  if (anchor != nullptr) anchor = shop_.NestOf(*anchor).owner;
  while (anchor != nullptr && IsShared(*anchor)) anchor = shop_.NestOf(*anchor).owner;
  std::uint32_t above = nodes_[node].parent;
  for (; above != NodePatch::kTop; above = nodes_[above].parent) {
    if (anchor == nullptr) anchor = LastOwnLayer(file, above);
    if (std::ranges::count(nodes_[above].layers, anchor) != 0) break;
  }

  SourceTree& tree = shop_.TreeOf(file);
  made = &tree.Make(Json::Object(), true);
  const auto path = above != NodePatch::kTop ? PathBetween(above, node) : std::nullopt;
  if (!path) {
    shop_.Fail(PlaceOf(node), code::kNotEditable,
               Cat(Quote(file.name), " cannot override ", Describe(node), ", as it or an ancestor ",
                   "has no name of its own; name it, or save the change where it was set"));
    return *made;
  }
  // A bare name would select deeper namesakes too, even those that are placed later.
  SourceTree::Replace(tree.Add(*made, keyword::kEntityWithId),
                      tree.Make(above == nodes_[node].parent ? "./" + *path : *path));
  SourceNode& list = shop_.ListOf(tree, shop_.MapOf(*anchor), keyword::kOverrides, true);
  SourceTree::Insert(list, list.entries.size(), *made);
  return *made;
}

bool LayerFinder::HasOwnName(std::uint32_t node) {
  if (name_counts_.empty()) {
    for (const Built& each : nodes_) ++name_counts_[{each.parent, each.name}];
  }
  const std::string& name = nodes_[node].name;
  return !name.empty() && name != "." && name != ".." &&
         name_counts_[{nodes_[node].parent, name}] == 1;
}

std::optional<std::string> LayerFinder::PathBetween(std::uint32_t from, std::uint32_t to) {
  std::string up;
  std::string down;
  while (from != to) {
    // A parent's index is less than its child's, and kTop + 1 is zero.
    if (from + 1 > to + 1) {
      up += "../";
      from = nodes_[from].parent;
    } else if (HasOwnName(to)) {
      down.insert(0, nodes_[to].name + '/');
      to = nodes_[to].parent;
    } else {
      return {};
    }
  }
  const std::string path = up + down;
  return path.empty() ? "." : path.substr(0, path.size() - 1);
}

std::string LayerFinder::Describe(std::uint32_t node) const {
  return nodes_[node].name.empty() ? "this entity" : Quote(nodes_[node].name);
}

const Place& LayerFinder::PlaceOf(std::uint32_t node) const {
  while (nodes_[node].layers.empty()) node = nodes_[node].parent;
  return nodes_[node].layers.back()->place;
}

}  // namespace warren::authoring
