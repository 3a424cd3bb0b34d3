// The step of an edit that writes components, and the check of what has come of them all.

#include <algorithm>

#include "editing/field_writer.h"
#include "editing/plan.h"
#include "entities/keywords.h"
#include "warren/detail/awaited.h"
#include "warren/fields.h"
#include "warren/template_changes.h"

namespace warren::authoring {
namespace {

/// One component that an entity has, or is to have, with other values.
struct Difference {
  const TypeInfo& type;
  std::span<const Value> present;
  std::span<const Value> wanted;
};

void ForEachDifference(Plan& plan, std::uint32_t id, FunctionRef<void(const Difference&)> visit) {
  const Planned& entity = plan.Entities()[id];
  ComponentValues present = plan.PresentValues(entity.node);
  ComponentValues wanted = entity.components;
  std::map<std::string_view, const TypeInfo*> types;
  for (const ComponentValues* side : {&present, &wanted}) {
    for (const auto& [type, instances] : *side) types[type->full_name] = type;
  }
  for (const auto& [name, type] : types) {
    // Where a change goes to a base, the others that inherit it are meant to follow.
    const bool matters = plan.IsExact() || entity.uprooted || entity.edited.contains(type);
    const auto needs_it = [needed = type](const auto& each) {
      return !each.second.empty() && std::ranges::count(each.first->needs, needed) != 0;
    };
    if (wanted[type].empty() && !entity.edited.contains(type) &&
        std::ranges::any_of(present, needs_it))
      continue;
    for (Value& value : wanted[type]) {
      RemapReferences(value, [&](Entity target) {
        if (target.Bits() > plan.Entities().size()) return Entity();
        const Planned& other = plan.Entities()[target.Bits() - 1];
        return other.removed || other.node == Planned::kNone ? Entity() : target;
      });
    }
    // Of those, only a reference that a new name or place has broken is put right.
    bool lost = false;
    for (Value& value : present[type]) {
      ForEachReference(value, [&](const FieldInfo&, Entity& each) {
        lost = lost || detail::RawBits(each) == detail::RawBits(detail::kLostTarget);
      });
    }
    const auto alike = [](const Value& a, const Value& b) { return Alike(a, b); };
    if ((matters || lost) && !std::ranges::equal(present[type], wanted[type], alike))
      visit({*type, present[type], wanted[type]});
  }
}

const ComponentSpec* SpecOf(const EntitySpec& layer, const TypeInfo& type) {
  const auto found = std::ranges::find(layer.components, &type, &ComponentSpec::type);
  return found != layer.components.end() ? &*found : nullptr;
}

bool Removes(const EntitySpec& layer, const TypeInfo& type) {
  return std::ranges::count(layer.removed_components, &type, &EntitySpec::RemovedComponent::type) !=
         0;
}

/// With null, whether it names the component at all.
bool Sets(const EntitySpec& layer, const TypeInfo& type, const FieldInfo* field) {
  return std::ranges::any_of(layer.components, [&](const ComponentSpec& spec) {
    if (spec.type != &type || field == nullptr || type.multi) return spec.type == &type;
    const YamlNode& value = *spec.pieces.front()->value;
    return value.IsList() || std::ranges::any_of(value.Pairs(), [&](const Pair& pair) {
             return Spells(pair.key.Text(), *field);
           });
  });
}

class Revaluer {
 public:
  Revaluer(Workshop& shop, Plan& plan, const TemplateEdit& edit)
      : shop_(shop), plan_(plan), finder_(shop), names_(shop.Context().lasting_names) {
    for (const std::string& name : edit.lasting_names)
      names_.emplace(detail::RawBits(detail::Awaiting(name)), name);
  }

  void Run() {
    for (std::uint32_t id = 0; id < plan_.Entities().size(); ++id) {
      node_ = plan_.Entities()[id].node;
      if (node_ == Planned::kNone || plan_.Entities()[id].removed) continue;
      ForEachDifference(plan_, id, [&](const Difference& each) { Write(each); });
    }
  }

 private:
  /// An entity's map, and what it held when it was compiled, unless it is new.
  struct Site {
    const TemplateFile* file;
    const EntitySpec* spec;
    SourceNode* map;
  };

  /// Those since the component was last removed, last first.
  std::vector<const EntitySpec*> LayersOf(const TypeInfo& type) const {
    const std::vector<const EntitySpec*>& all = shop_.Nodes()[node_].layers;
    std::vector<const EntitySpec*> layers;
    for (auto layer = all.rbegin(); layer != all.rend(); ++layer) {
      layers.push_back(*layer);
      if (Removes(**layer, type)) break;
    }
    return layers;
  }

  const EntitySpec* LastToSet(const TypeInfo& type, const FieldInfo* field) const {
    for (const EntitySpec* layer : LayersOf(type)) {
      if (Sets(*layer, type, field)) return layer;
    }
    return nullptr;
  }

  /// The map that sets the field in that file, or that sets the component, or else the file's last.
  Site SiteIn(const TemplateFile& file, const TypeInfo& type, const FieldInfo* field) {
    const EntitySpec* best = nullptr;
    for (const EntitySpec* layer : LayersOf(type)) {
      if (shop_.FileOf(*layer) != &file) continue;
      if (finder_.IsShared(*layer)) break;
      if (best == nullptr || (!Sets(*best, type, nullptr) && Sets(*layer, type, nullptr)))
        best = layer;
      if (!Sets(*layer, type, field)) continue;
      best = layer;
      break;
    }
    return {&file, best, best != nullptr ? &shop_.MapOf(*best) : &finder_.NewOverride(file, node_)};
  }

  static bool IsKeyOf(const SourceNode& key, const EntitySpec* layer, const TypeInfo& type) {
    return layer != nullptr &&
           std::ranges::any_of(layer->components, [&](const ComponentSpec& each) {
             return each.type == &type && each.key.offset == key.begin;
           });
  }

  SourceTree::Slot SlotOf(const Site& site, const TypeInfo& type) {
    SourceTree& tree = shop_.TreeOf(*site.file);
    const std::string_view name = Spellings(shop_.Context().schema, type).front();
    const auto found = tree.Find(*site.map, [&](const SourceNode& key) {
      const bool shorthand =
          IsKeyword(keyword::kPersisted)(key) || IsKeyword(keyword::kAlwaysRelevant)(key);
      return key.text == name || (!shorthand && IsKeyOf(key, site.spec, type));
    });
    if (found) return *found;
    return tree.Add(*site.map, name, [](const SourceNode& key) {
      return IsKeyword(keyword::kChildren)(key) || IsKeyword(keyword::kOverrides)(key) ||
             IsKeyword(keyword::kEvents)(key);
    });
  }

  void WithWriter(const Site& site, FunctionRef<void(FieldWriter&)> write) {
    const auto spell = [&](Entity target) {
      const std::uint32_t node = plan_.Entities()[target.Bits() - 1].node;
      const auto path = node != Planned::kNone ? finder_.PathBetween(node_, node) : std::nullopt;
      if (path) return *path;
      shop_.Fail(
          finder_.PlaceOf(node_), code::kNotEditable,
          Cat(finder_.Describe(node_), " refers to an entity that has no name, or one that a ",
              "sibling has too, or is below such an entity; give it a name of its own"));
      return std::string();
    };
    FieldWriter writer(shop_.TreeOf(*site.file), shop_.Context().defaults,
                       {.path = spell, .exact = true, .lasting_names = &names_});
    write(writer);
  }

  /// Takes the component out of that file's maps, and removes what the entity inherits of it.
  Site Drop(const TemplateFile& file, const TypeInfo& type) {
    SourceTree& tree = shop_.TreeOf(file);
    bool inherited = shop_.Nodes()[node_].creator == nullptr;
    for (const EntitySpec* layer : LayersOf(type)) {
      if (Removes(*layer, type) && shop_.Nodes()[node_].creator == nullptr) inherited = false;
      if (SpecOf(*layer, type) == nullptr) continue;
      if (shop_.FileOf(*layer) != &file || finder_.IsShared(*layer)) {
        inherited = true;
      } else {
        tree.Erase(shop_.MapOf(*layer),
                   [&](const SourceNode& key) { return IsKeyOf(key, layer, type); });
      }
    }
    const Site site = {&file, nullptr, &finder_.MapFor(file, node_)};
    if (!inherited) return site;
    SourceNode& names = shop_.ListOf(tree, *site.map, keyword::kRemoveComponents, false);
    SourceTree::Insert(names, names.entries.size(),
                       tree.Make(Spellings(shop_.Context().schema, type).front()));
    return site;
  }

  void Write(const Difference& change) {
    const TypeInfo& type = change.type;
    const EntitySpec* last = LastToSet(type, nullptr);
    const TemplateFile& file = plan_.Destination(finder_, node_, last);
    if (change.wanted.empty()) {
      // One that no map names is there because another needs it, and goes with that.
      if (last != nullptr || shop_.Nodes()[node_].creator == nullptr) Drop(file, type);
      return;
    }
    if (type.multi) return WriteMulti(change, SiteIn(file, type, nullptr));
    const Value& wanted = change.wanted.front();
    const Value& defaults = shop_.Context().defaults.Of(type).value;
    if (!change.present.empty() && CanWriteFields(change.present.front(), wanted))
      return WriteFields(change.present.front(), wanted);
    const Site site = change.present.empty() ? SiteIn(file, type, nullptr) : Drop(file, type);
    WithWriter(site, [&](FieldWriter& writer) {
      writer.WriteMessage(SlotOf(site, type), defaults, wanted);
    });
  }

  /// A field that is to be unset must have been set by one map alone, which can be changed.
  bool CanWriteFields(const Value& present, const Value& wanted) {
    const TypeInfo& type = wanted.Type();
    const std::vector<const EntitySpec*> layers = LayersOf(type);
    const auto is_alone = [&](const FieldInfo* field) {
      const EntitySpec* last = LastToSet(type, field);
      return last != nullptr && !finder_.IsShared(*last) &&
             shop_.FileOf(*last) == &plan_.Destination(finder_, node_, last) &&
             std::ranges::count_if(layers, [&](auto* each) { return Sets(*each, type, field); }) ==
                 1;
    };
    return is_alone(nullptr) || CanOverwrite(present, wanted) ||
           std::ranges::all_of(type.fields, [&](const FieldInfo& field) {
             return CanOverwrite(present, WithField(present, wanted, {&field})) ||
                    (field.oneof.empty() && is_alone(&field));
           });
  }

  void WriteMulti(const Difference& change, const Site& site) {
    const ComponentSpec* spec = site.spec != nullptr ? SpecOf(*site.spec, change.type) : nullptr;
    const bool edits_the_one = spec != nullptr && spec->form == ComponentSpec::Form::kEdit &&
                               change.present.size() == 1 && change.wanted.size() == 1 &&
                               CanOverwrite(change.present.front(), change.wanted.front());
    WithWriter(site, [&](FieldWriter& writer) {
      const SourceTree::Slot slot = SlotOf(site, change.type);
      edits_the_one ? writer.WriteMessage(slot, change.present.front(), change.wanted.front())
                    : writer.WriteInstances(slot, change.type, change.present, change.wanted);
    });
  }

  /// Each field may have been set in another place.
  void WriteFields(const Value& present, const Value& wanted) {
    const TypeInfo& type = wanted.Type();
    std::vector<std::pair<Site, std::vector<const FieldInfo*>>> groups;
    for (const FieldInfo& field : type.fields) {
      if (Alike(present, WithField(present, wanted, {&field}))) continue;
      const Site site =
          SiteIn(plan_.Destination(finder_, node_, LastToSet(type, &field)), type, &field);
      if (WriteShorthand(site, field, wanted)) continue;
      auto group = std::ranges::find_if(
          groups, [&](const auto& each) { return each.first.map == site.map; });
      if (group == groups.end())
        group = groups.emplace(group, site, std::vector<const FieldInfo*>());
      group->second.push_back(&field);
    }
    for (const auto& group : groups) {
      WithWriter(group.first, [&](FieldWriter& writer) {
        writer.WriteMessage(SlotOf(group.first, type), present,
                            WithField(present, wanted, group.second));
      });
    }
  }

  /// `base` with those fields of `donor`.
  static Value WithField(const Value& base, const Value& donor,
                         const std::vector<const FieldInfo*>& fields) {
    Value mixed = base;
    for (const FieldInfo* field : fields) CopyField(donor, *field, mixed);
    return mixed;
  }

  bool WriteShorthand(const Site& site, const FieldInfo& field, const Value& wanted) {
    if (wanted.Type().full_name != "warren.Persistence") return false;
    SourceTree& tree = shop_.TreeOf(*site.file);
    const auto slot = tree.Find(*site.map, IsKeyword(field.name));
    if (slot)
      SourceTree::Replace(*slot,
                          tree.Make(ValuePrinter().Element(field, ValueAddress(wanted, field))));
    return slot.has_value();
  }

  Workshop& shop_;
  Plan& plan_;
  LayerFinder finder_;
  std::unordered_map<std::uint64_t, std::string> names_;
  /// The entity that is being written, in the workshop.
  std::uint32_t node_ = 0;
};

}  // namespace

void Revalue(Workshop& shop, Plan& plan, const TemplateEdit& edit) {
  Revaluer(shop, plan, edit).Run();
}

void CheckOutcome(Workshop& shop, Plan& plan) {
  const LayerFinder finder(shop);
  const auto fail = [&](std::uint32_t node, const std::string& what) {
    shop.Fail(
        finder.PlaceOf(node), code::kEditMisses,
        Cat("saved there, ", what, "; save the change to another template, or edit the file"));
  };
  std::size_t count = 0;
  for (std::uint32_t id = 0; id < plan.Entities().size(); ++id) {
    const Planned& entity = plan.Entities()[id];
    if (entity.removed ||
        (entity.node == Planned::kNone && entity.edit == nullptr && !plan.IsExact()))
      continue;
    if (entity.node == Planned::kNone || entity.present_parent != entity.parent) {
      return fail(0, Cat(entity.name.empty() ? "an entity" : Quote(entity.name),
                         " would not be in its place"));
    }
    ++count;
    const std::string name = finder.Describe(entity.node);
    if (shop.Nodes()[entity.node].events != entity.events)
      fail(entity.node, Cat(name, " would have other InitializerEvents"));
    ForEachDifference(plan, id, [&](const Difference& each) {
      const bool same_count = each.present.size() == each.wanted.size() && !each.type.multi;
      const auto fields = same_count ? ChangedFields(each.present.front(), each.wanted.front())
                                     : std::vector<std::string>();
      fail(entity.node,
           each.wanted.empty()
               ? Cat(name, " would still have ", each.type.name,
                     ", which is set elsewhere or needed")
               : Cat(name, " would not have the edited ", each.type.name,
                     fields.empty() ? "" : "." + fields.front(), ", which is set elsewhere"));
    });
  }
  if (plan.IsExact() && count != shop.Nodes().size())
    fail(0, "the template would have other entities");
}

}  // namespace warren::authoring
