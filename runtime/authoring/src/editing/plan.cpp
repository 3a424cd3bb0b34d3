#include "editing/plan.h"

#include <algorithm>
#include <deque>

#include "warren/errors.h"
#include "warren/fields.h"

namespace warren::authoring {
namespace {

constexpr std::uint32_t kNone = Planned::kNone;

Diagnostic BadEdit(std::uint32_t node, std::string_view fault) {
  return Error(code::kNotEditable, "the edit of entity ", node, " ", fault);
}

}  // namespace

Status Plan::CheckEntity(const EntityEdit& edit, std::size_t old_count) {
  const auto is_known = [&](std::optional<std::uint32_t> id) {
    return id.value_or(0) < entities_.size();
  };
  if (!is_known(edit.node) || !is_known(edit.parent) || !is_known(edit.before) ||
      !is_known(edit.heir))
    return BadEdit(edit.node, "names an entity that there is not; number new ones without gaps");
  if (entities_[edit.node].edit != nullptr) return BadEdit(edit.node, "is given twice");
  if (edit.node >= old_count && !edit.parent) return BadEdit(edit.node, "gives it no parent");
  if (edit.parent && edit.node < old_count && entities_[edit.node].parent == kNone)
    return BadEdit(edit.node, "moves a top entity, which has no place in its template");
  if (edit.remove && edit.node == 0 && tops_.size() == 1)
    return BadEdit(edit.node, "removes the template's only top entity");
  for (const auto& [type, instances] : edit.components) {
    const auto fits = [own = type](const Value& value) { return &value.Type() == own; };
    if (type != nullptr && shop_.Context().schema.Find(type->id) != type) {
      return Error(code::kNotEditable, "the module of ", Quote(shop_.OwnFile().name),
                   " does not know ", type->name, "; make it depend on the module that does");
    }
    if (type == nullptr || type->kind != TypeKind::kComponent ||
        (!type->multi && instances.size() > 1) || !std::ranges::all_of(instances, fits)) {
      return BadEdit(edit.node,
                     Cat("has values that are no ", type != nullptr ? type->name : "component"));
    }
  }
  return {};
}

Status Plan::Read() {
  const std::size_t old_count = old_count_ = shop_.Nodes().size();
  entities_.resize(old_count +
                   static_cast<std::size_t>(std::ranges::count_if(
                       edit_.entities, [&](const auto& each) { return each.node >= old_count; })));
  for (std::uint32_t id = 0; id < old_count; ++id) ids_.push_back(id);
  for (std::uint32_t id = 0; id < old_count; ++id) {
    Adopt(id, id);
    entities_[id].components = PresentValues(id);
  }
  for (const EntityEdit& edit : edit_.entities) {
    if (Status sound = CheckEntity(edit, old_count); !sound) return sound;
    Planned& entity = entities_[edit.node];
    entity.edit = &edit;
    entity.removed = edit.remove;
    entity.parent = edit.parent.value_or(entity.parent);
    entity.moves = edit.parent && !edit.heir;
    entity.blank = edit.node >= old_count;
    if (entity.blank && edit.heir) inherited_[{*edit.heir, edit.base_node}] = edit.node;
    TakeEdit(entity);
  }
  // 1 while it is being climbed from, and 2 once it is known to lead to the top.
  std::vector<char> marks(entities_.size());
  for (std::uint32_t id = 0; id < entities_.size(); ++id) {
    std::vector<std::uint32_t> path;
    std::uint32_t above = id;
    for (; above != kNone && marks[above] == 0; above = entities_[above].parent)
      marks[path.emplace_back(above)] = 1;
    if (above != kNone && marks[above] == 1) return BadEdit(id, "puts it inside itself");
    for (; !path.empty(); above = path.back(), path.pop_back()) {
      marks[path.back()] = 2;
      if (above != kNone && entities_[above].removed) entities_[path.back()].removed = true;
    }
  }
  return {};
}

void Plan::TakeEdit(Planned& entity) const {
  if (entity.edit == nullptr) return;
  for (const auto& [type, instances] : entity.edit->components) {
    entity.edited.insert(type);
    entity.components[type] = instances;
    if (instances.empty()) entity.components.erase(type);
    if (type != shop_.Context().schema.Identifier()) continue;
    entity.name =
        instances.empty() ? "" : std::get<std::string>(*GetField(instances.front(), "name"));
  }
}

void Plan::Adopt(std::uint32_t id, std::uint32_t node) {
  const Built& built = shop_.Nodes()[node];
  Planned& entity = entities_[id];
  ids_[node] = id;
  entity.node = node;
  entity.events = built.events;
  entity.name = entity.present_name = built.name;
  entity.present = true;
  entity.present_parent = built.parent != kNone ? ids_[built.parent] : kNone;
  if (entity.edit == nullptr) entity.parent = entity.present_parent;
  ChildrenOf(entity.present_parent).push_back(id);
}

void Plan::AdoptInherited(std::uint32_t id) {
  const std::vector<Built>& nodes = shop_.Nodes();
  const std::uint32_t top = entities_[id].node;
  std::uint32_t end = top + 1;
  for (; end < nodes.size() && nodes[end].parent + 1 > top; ++end) {
    const auto listed = inherited_.find({id, end - top});
    if (listed == inherited_.end()) entities_.push_back({.removed = true});
    Adopt(listed != inherited_.end() ? listed->second
                                     : static_cast<std::uint32_t>(entities_.size() - 1),
          end);
  }
  entities_[id].events = nodes[top].events;
  for (std::uint32_t node = top; node < end; ++node) {
    Planned& entity = entities_[ids_[node]];
    entity.blank = false;
    entity.moves = entity.parent != entity.present_parent;
    if (entity.uprooted) continue;
    entity.name = entity.present_name;
    entity.components = PresentValues(node);
    TakeEdit(entity);
  }
}

void Plan::Bind() {
  const std::vector<Built>& nodes = shop_.Nodes();
  ids_.assign(nodes.size(), kNone);
  for (Planned& entity : entities_) entity.node = kNone;
  std::vector<std::uint32_t> placed;
  for (std::vector<std::uint32_t> pending = {kNone}; !pending.empty();) {
    const std::uint32_t parent = pending.back();
    pending.pop_back();
    // What is new may have its name from its base, and so is known by its place.
    std::map<std::string_view, std::deque<std::uint32_t>> by_name;
    const auto& children = parent != kNone ? nodes[entities_[parent].node].children : shop_.Tops();
    const bool by_place = children.size() == ChildrenOf(parent).size();
    for (const std::uint32_t child : children) by_name[nodes[child].name].push_back(child);
    for (std::size_t i = 0; i < ChildrenOf(parent).size(); ++i) {
      const std::uint32_t id = ChildrenOf(parent)[i];
      Planned& entity = entities_[id];
      if (entity.blank && entity.present_name.empty() && by_place)
        entity.present_name = nodes[children[i]].name;
      // So is another heir of a base in which the edit has renamed a child.
      if (by_place && !IsExact() && entity.edit == nullptr &&
          !by_name.contains(entity.present_name))
        entity.name = entity.present_name = nodes[children[i]].name;
      std::deque<std::uint32_t>& namesakes = by_name[entity.present_name];
      if (namesakes.empty()) continue;
      ids_[entity.node = namesakes.front()] = id;
      namesakes.pop_front();
      (entity.blank ? placed : pending).push_back(id);
    }
  }
  for (const std::uint32_t id : placed) AdoptInherited(id);
}

std::vector<std::uint32_t> Plan::Subtree(std::uint32_t id) const {
  std::vector<std::uint32_t> all = {id};
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::vector<std::uint32_t>& children = entities_[all[i]].present_children;
    all.insert(all.end(), children.begin(), children.end());
  }
  return all;
}

void Plan::Put(std::uint32_t id, std::uint32_t parent, std::uint32_t before) {
  Planned& entity = entities_[id];
  if (entity.present) std::erase(ChildrenOf(entity.present_parent), id);
  entity.present_parent = parent;
  entity.moves = false;
  for (const std::uint32_t each : Subtree(id)) entities_[each].present = parent != kNone;
  if (parent == kNone) return;
  std::vector<std::uint32_t>& siblings = ChildrenOf(parent);
  siblings.insert(before != kNone ? std::ranges::find(siblings, before) : siblings.end(), id);
}

void Plan::Uproot(std::uint32_t id) {
  const std::vector<std::uint32_t> subtree = Subtree(id);
  for (const std::uint32_t each : subtree) {
    const auto stand_in = static_cast<std::uint32_t>(entities_.size());
    Planned& entity = entities_[each];
    std::ranges::replace(ChildrenOf(entity.present_parent), each, stand_in);
    for (const std::uint32_t child : entity.present_children)
      entities_[child].present_parent = stand_in;
    Planned old = {.removed = true,
                   .present = std::exchange(entity.present, false),
                   .present_parent = entity.present_parent,
                   .present_children = std::exchange(entity.present_children, {}),
                   .present_name = entity.present_name,
                   .node = std::exchange(entity.node, kNone)};
    if (entity.events != 0 && !entity.removed) {
      shop_.Fail(LayerFinder(shop_).PlaceOf(old.node), code::kNotEditable,
                 "this entity is inherited and has InitializerEvents, so it can be moved only in "
                 "the template that makes it");
    }
    entity.uprooted = entity.blank = true;
    entities_.push_back(std::move(old));
  }
}

ComponentValues Plan::PresentValues(std::uint32_t node) const {
  ComponentValues values = shop_.Nodes()[node].components;
  for (auto& [type, instances] : values) {
    for (Value& value : instances) {
      RemapReferences(value, [&](Entity target) {
        const std::uint32_t id = ids_[target.Bits() - 1];
        return Entity::FromBits(id != kNone ? std::uint64_t{id} + 1 : 0);
      });
    }
  }
  return values;
}

const TemplateFile& Plan::Destination(LayerFinder& finder, std::uint32_t node,
                                      const EntitySpec* writer) {
  const auto is_new = [&](std::uint32_t id) {
    return id != kNone && (id >= old_count_ || entities_[id].uprooted);
  };
  // What is said of a new entity belongs with it, and not in the template that it inherits.
  if (std::uint32_t id = ids_[node]; is_new(id)) {
    while (is_new(entities_[id].present_parent)) id = entities_[id].present_parent;
    if (const EntitySpec* creator = shop_.Nodes()[entities_[id].node].creator)
      return *shop_.FileOf(*creator);
  }
  const TemplateFile* file = !edit_.into.empty() ? shop_.Named(edit_.into) : nullptr;
  // In that file, the change would be hidden by a writer that comes later.
  const std::vector<const EntitySpec*>& layers = shop_.Nodes()[node].layers;
  const auto written = std::ranges::find(layers, writer);
  const bool hidden = written != layers.end() &&
                      std::none_of(written, layers.end(),
                                   [&](auto* each) { return shop_.FileOf(*each) == file; }) &&
                      file != &shop_.OwnFile();
  if (writer != nullptr && (file == nullptr || hidden)) file = shop_.FileOf(*writer);
  const bool serves = file != nullptr && shop_.IsWritable(*file) && finder.Reaches(*file, node);
  return serves ? *file : shop_.OwnFile();
}

}  // namespace warren::authoring
