// The steps of an edit that change which entities a template has, their names and their places.

#include <algorithm>

#include "editing/plan.h"
#include "entities/keywords.h"

namespace warren::authoring {
namespace {

class Reshaper {
 public:
  Reshaper(Workshop& shop, Plan& plan) : shop_(shop), plan_(plan), finder_(shop) {}

  bool Step() {
    for (std::uint32_t id = 0; id < All().size(); ++id) UprootIfInherited(id);
    return Each(&Reshaper::Remove) || RenameDeepest() || Each(&Reshaper::Place) ||
           Each(&Reshaper::Move);
  }

 private:
  static constexpr std::uint32_t kNone = Planned::kNone;

  std::vector<Planned>& All() { return plan_.Entities(); }
  const Built& BuiltOf(std::uint32_t id) { return shop_.Nodes()[All()[id].node]; }
  bool IsBound(std::uint32_t id) { return All()[id].present && All()[id].node != kNone; }
  std::string_view IdentifierKey() {
    return Spellings(shop_.Context().schema, *shop_.Context().schema.Identifier()).front();
  }

  bool Each(bool (Reshaper::*change)(std::uint32_t)) {
    bool any = false;
    for (std::uint32_t id = 0; id < All().size(); ++id) any = (this->*change)(id) || any;
    return any;
  }

  /// The file to change the entity's place or name in.
  const TemplateFile& FileFor(std::uint32_t id) {
    const Built& built = BuiltOf(id);
    return plan_.Destination(finder_, built.parent != kNone ? built.parent : All()[id].node,
                             built.creator);
  }
  /// The entity's own map, if that file makes it, and makes no other with the same map.
  const EntitySpec* CreatorIn(const TemplateFile& file, std::uint32_t id) {
    const EntitySpec* creator = BuiltOf(id).creator;
    return creator != nullptr && shop_.FileOf(*creator) == &file && !finder_.IsShared(*creator)
               ? creator
               : nullptr;
  }
  bool IsInside(const EntitySpec* spec, const EntitySpec* outer) {
    while (spec != nullptr && spec != outer) spec = shop_.NestOf(*spec).owner;
    return spec != nullptr;
  }

  /// Visits the maps outside `creator` by which that file, or the edited template, changes the
  /// subtree, with the entity of each.
  void ForEachOuterLayer(const TemplateFile& file, std::uint32_t id, const EntitySpec* creator,
                         FunctionRef<void(const EntitySpec&, std::uint32_t)> visit) {
    for (const std::uint32_t each : plan_.Subtree(id)) {
      if (All()[each].node == kNone) continue;
      for (const EntitySpec* layer : BuiltOf(each).layers) {
        const TemplateFile* own = shop_.FileOf(*layer);
        if ((own == &file || own == &shop_.OwnFile()) && !finder_.IsShared(*layer) &&
            !IsInside(layer, creator))
          visit(*layer, each);
      }
    }
  }

  bool Remove(std::uint32_t id) {
    const std::uint32_t parent = All()[id].present_parent;
    if (!IsBound(id) || !All()[id].removed || (parent != kNone && All()[parent].removed))
      return false;
    // What is moved out of it goes first.
    const std::vector<std::uint32_t> subtree = plan_.Subtree(id);
    if (!std::ranges::all_of(subtree, [&](std::uint32_t each) { return All()[each].removed; }))
      return false;
    const TemplateFile& file = FileFor(id);
    const EntitySpec* creator = CreatorIn(file, id);
    ForEachOuterLayer(file, id, creator,
                      [&](const EntitySpec& layer, std::uint32_t) { shop_.Detach(layer); });
    if (creator != nullptr) {
      shop_.Detach(*creator);
    } else if (finder_.PathBetween(BuiltOf(id).parent, All()[id].node)) {
      SourceTree& tree = shop_.TreeOf(file);
      SourceNode& names = shop_.ListOf(tree, finder_.MapFor(file, BuiltOf(id).parent),
                                       keyword::kRemoveChildren, false);
      SourceTree::Insert(names, names.entries.size(), tree.Make(InheritedName(file, id)));
    } else {
      shop_.Fail(
          finder_.PlaceOf(All()[id].node), code::kNotEditable,
          Cat(Quote(file.name), " cannot remove ", finder_.Describe(All()[id].node), ", as it ",
              "has no name of its own; name it, or save the change where it was set"));
    }
    plan_.Put(id, kNone);
    return true;
  }

  /// The name that the entity has before that file changes it.
  std::string InheritedName(const TemplateFile& file, std::uint32_t id) {
    for (const EntitySpec* layer : BuiltOf(id).layers) {
      if (shop_.FileOf(*layer) != &file || !layer->name || layer->selector == nullptr) continue;
      const std::string_view selector = layer->selector->Text();
      return std::string(selector.substr(selector.rfind('/') + 1));
    }
    return All()[id].present_name;
  }

  /// A level at a time, so that no path in a step leads through a name that the step changes.
  bool RenameDeepest() {
    std::map<std::size_t, std::vector<std::uint32_t>> by_depth;
    for (std::uint32_t id = 0; id < All().size(); ++id) {
      if (IsBound(id) && !All()[id].removed && All()[id].name != All()[id].present_name)
        by_depth[DepthBelow(kNone, id)].push_back(id);
    }
    if (by_depth.empty()) return false;
    for (const std::uint32_t id : by_depth.rbegin()->second) Rename(id);
    return true;
  }

  std::size_t DepthBelow(std::uint32_t top, std::uint32_t id) {
    std::size_t depth = 0;
    for (; id != top; id = All()[id].present_parent) ++depth;
    return depth;
  }

  void WriteName(const TemplateFile& file, SourceNode& map, const EntitySpec* spec,
                 const std::string& name) {
    SourceTree& tree = shop_.TreeOf(file);
    const auto is_identifier = [&](const SourceNode& key) {
      return spec == nullptr
                 ? key.text == IdentifierKey()
                 : std::ranges::any_of(spec->components, [&](const ComponentSpec& each) {
                     return each.type == shop_.Context().schema.Identifier() &&
                            each.key.offset == key.begin;
                   });
    };
    const auto is_later = [](const SourceNode& key) {
      return !IsKeyword(keyword::kInherits)(key) && !IsKeyword(keyword::kEntityWithId)(key);
    };
    std::optional<SourceTree::Slot> slot = tree.Find(map, is_identifier);
    if (!slot) slot = tree.Add(map, IdentifierKey(), is_later);
    SourceNode& value = tree.Open(*slot);
    if (value.kind != SourceNode::Kind::kMap)
      return SourceTree::Replace(*slot, tree.Make(Json::Object().Set("name", name)));
    slot = tree.Find(value, IsKeyword("name"));
    SourceTree::Replace(slot ? *slot : tree.Add(value, "name"), tree.Make(name));
  }

  void Rename(std::uint32_t id) {
    const TemplateFile& file = FileFor(id);
    const std::string name = All()[id].name;
    const std::string old = std::exchange(All()[id].present_name, name);
    const EntitySpec* creator = CreatorIn(file, id);
    const EntitySpec* writer = creator;
    for (const EntitySpec* layer : BuiltOf(id).layers) {
      const bool renames = layer->name && shop_.NestOf(*layer).is_override;
      if (renames && shop_.FileOf(*layer) == &file && !finder_.IsShared(*layer)) writer = layer;
    }
    SourceNode& map =
        writer != nullptr ? shop_.MapOf(*writer) : finder_.NewOverride(file, All()[id].node);
    WriteName(file, map, writer, name);
    if (!old.empty() && (All()[id].edit == nullptr || !All()[id].edit->heir))
      NoteOldName(file, map, old, name);
    if (writer == nullptr || writer != creator) return;
    ForEachOuterLayer(file, id, creator, [&](const EntitySpec& layer, std::uint32_t each) {
      if (layer.selector != nullptr) return RenameStep(layer, DepthBelow(id, each), old, name);
      if (each == id) WriteName(*shop_.FileOf(layer), shop_.MapOf(layer), &layer, name);
    });
  }

  void NoteOldName(const TemplateFile& file, SourceNode& map, const std::string& old,
                   const std::string& name) {
    SourceTree& tree = shop_.TreeOf(file);
    if (!tree.Find(map, IsKeyword(keyword::kRenamedFrom))) {
      const auto is_later = [](const SourceNode& key) {
        return IsKeyword(keyword::kChildren)(key) || IsKeyword(keyword::kOverrides)(key);
      };
      return SourceTree::Replace(tree.Add(map, keyword::kRenamedFrom, is_later), tree.Make(old));
    }
    SourceNode& names = shop_.ListOf(tree, map, keyword::kRenamedFrom, false);
    for (std::size_t i = names.entries.size(); i-- > 0;) {
      if (names.entries[i].value->text == name) SourceTree::Detach(*names.entries[i].value);
    }
    SourceTree::Insert(names, names.entries.size(), tree.Make(old));
  }

  /// Renames the step of an override's path that is so many before its last.
  void RenameStep(const EntitySpec& layer, std::size_t before_last, const std::string& old,
                  const std::string& name) {
    const std::string path = Cat("/", layer.selector->Text());
    std::size_t end = path.size();
    for (; before_last > 0 && end > 0; --before_last) end = path.rfind('/', end - 1);
    if (!path.substr(0, end).ends_with('/' + old)) return;
    SourceTree& tree = shop_.TreeOf(*shop_.FileOf(layer));
    const std::string renamed = Cat(path.substr(0, end - old.size()), name, path.substr(end));
    if (const auto slot = tree.Find(shop_.MapOf(layer), IsKeyword(keyword::kEntityWithId)))
      SourceTree::Replace(*slot, tree.Make(renamed.substr(1)));
  }

  /// Puts an entity's map under its parent's in that file.
  void Lodge(const TemplateFile& file, std::uint32_t id, SourceNode& map) {
    const std::uint32_t parent = All()[id].parent;
    SourceNode& list = shop_.ListOf(shop_.TreeOf(file), finder_.MapFor(file, All()[parent].node),
                                    keyword::kChildren, true);
    // The sibling may itself be on its way, and then this goes before what that will.
    std::uint32_t before = id;
    std::size_t steps = 0;
    do {
      const EntityEdit* edit = All()[before].edit;
      before = edit != nullptr && ++steps <= All().size() ? edit->before.value_or(kNone) : kNone;
    } while (before != kNone && (All()[before].moves || !All()[before].present));
    const SourceNode* next = nullptr;
    if (before != kNone && All()[before].present_parent == parent) {
      const EntitySpec* creator = IsBound(before) ? CreatorIn(file, before) : nullptr;
      next = lodged_.contains(before) ? lodged_[before]
             : creator != nullptr     ? &shop_.MapOf(*creator)
                                      : nullptr;
    }
    const bool among = next != nullptr && next->parent == &list;
    const auto place = among ? std::ranges::find(list.entries, next, &SourceNode::Entry::value)
                             : list.entries.end();
    SourceTree::Insert(list, static_cast<std::size_t>(place - list.entries.begin()), map);
    plan_.Put(id, parent, among ? before : kNone);
    lodged_[id] = &map;
  }

  bool Place(std::uint32_t id) {
    const Planned& entity = All()[id];
    const bool inherited = entity.edit != nullptr && entity.edit->heir && !entity.uprooted;
    if (entity.present || entity.removed || inherited || !IsBound(entity.parent)) return false;
    const TemplateFile& file = plan_.Destination(finder_, All()[entity.parent].node, nullptr);
    SourceTree& tree = shop_.TreeOf(file);
    Json keys = Json::Object();
    if (!entity.uprooted && !entity.edit->base.empty())
      keys.Set(keyword::kInherits, entity.edit->base);
    if (!entity.name.empty()) keys.Set(IdentifierKey(), Json::Object().Set("name", entity.name));
    All()[id].present_name = entity.name;
    Lodge(file, id, tree.Make(keys, true));
    return true;
  }

  /// A file can move only the entities that it makes, and only to where it reaches.
  void UprootIfInherited(std::uint32_t id) {
    if (!IsBound(id) || !All()[id].moves || All()[id].removed) return;
    const std::uint32_t parent = All()[id].parent;
    const TemplateFile& file = FileFor(id);
    const bool reaches =
        !IsBound(parent) ? &file == &shop_.OwnFile() : finder_.Reaches(file, All()[parent].node);
    if (CreatorIn(file, id) != nullptr && reaches) return;
    if (parent == All()[id].present_parent) {
      All()[id].moves = false;
    } else {
      plan_.Uproot(id);
    }
  }

  bool Move(std::uint32_t id) {
    const std::uint32_t parent = All()[id].parent;
    if (!IsBound(id) || !All()[id].moves || All()[id].removed || !IsBound(parent)) return false;
    for (std::uint32_t outer = parent; outer != kNone; outer = All()[outer].parent) {
      if (All()[outer].moves) return false;
    }
    // A path that this step writes must not lead through what it moves.
    std::uint32_t above = parent;
    while (above != kNone && above != id && !lodged_.contains(above))
      above = All()[above].present_parent;
    if (above != kNone) return false;
    const TemplateFile& file = FileFor(id);
    const EntitySpec& creator = *CreatorIn(file, id);
    if (parent != All()[id].present_parent) {
      // Overrides no longer find the entities, so their values are written anew.
      ForEachOuterLayer(file, id, &creator, [&](const EntitySpec& layer, std::uint32_t each) {
        shop_.Detach(layer);
        for (const ComponentSpec& component : layer.components)
          All()[each].edited.insert(component.type);
        for (const auto& removed : layer.removed_components)
          All()[each].edited.insert(removed.type);
      });
    }
    Lodge(file, id, shop_.Detach(creator));
    return true;
  }

  Workshop& shop_;
  Plan& plan_;
  LayerFinder finder_;
  /// The maps that this step has put somewhere.
  std::map<std::uint32_t, const SourceNode*> lodged_;
};

}  // namespace

bool Reshape(Workshop& shop, Plan& plan) { return Reshaper(shop, plan).Step(); }

}  // namespace warren::authoring
