#include "editing/unsaved.h"

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "tree_walk.h"
#include "values/instance.h"
#include "warren/components.warren.h"
#include "warren/fields.h"
#include "warren/template_changes.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

/// Stands for a reference that no template could spell.
constexpr Entity kStranger = Entity::FromBits(std::uint64_t{1} << 62U);

constexpr std::string_view kLoose = "it is not under an entity of a template";

Entity ReferenceTo(std::size_t node) { return Entity::FromBits(node + 1); }

/// Whether going from `second` to `third` changes something that `second` had changed.
bool Overrides(std::span<const Value> first, std::span<const Value> second,
               std::span<const Value> third) {
  if (first.size() != second.size() || second.size() != third.size())
    return !AllEqual(second, third);
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::vector<std::string> earlier = ChangedFields(first[i], second[i]);
    const std::vector<std::string> later = ChangedFields(second[i], third[i]);
    if (std::ranges::find_first_of(earlier, later) != earlier.end()) return true;
  }
  return false;
}

/// An entity's place in the template that is to hold it is an origin, whose node may be a new one.
class Gatherer {
 public:
  Gatherer(const World& world, const Ledger& ledger) : world_(world), ledger_(ledger) {}

  Unsaved Run() && {
    const Ledger::Marks& marks = ledger_.All();
    for (const auto& [entity, mark] : marks) {
      const TemplateOrigin origin = OriginOf(entity);
      if (mark.destroyed || mark.arranged) taken_.emplace(origin.spawn, origin.node);
      if (mark.arranged && mark.destroyed && IsTop(world_, origin))
        heirs_.emplace(origin.spawn, Entity());
    }
    if (std::ranges::any_of(marks, [](const auto& each) { return each.second.arranged; })) {
      Walk(world_, world_.Root(), [&](Entity entity, std::size_t /*depth*/) {
        if (IsArranged(entity) || seats_.contains(world_.Parent(entity)))
          Admit(entity, SeatOf(world_.Parent(entity)));
        return true;
      });
    }
    for (const auto& [spawn, heir] : heirs_) AdmitAbsent(spawn, heir);
    for (const auto& [entity, mark] : marks) AdmitFallen(entity);
    for (const auto& [entity, mark] : marks) Gather(entity, mark);
    for (auto& [name, batch] : all_.batches) {
      for (auto& [node, edit] : edits_[name]) batch.edit.entities.push_back(std::move(edit));
    }
    // A level that the designer has opened need not be part of anything.
    std::erase_if(all_.left_out, [&](const Unsaved::Item& item) {
      const auto own = all_.batches.find(TemplateOf(world_, item.entity));
      return item.what == kLoose && own != all_.batches.end() && !own->second.items.empty();
    });
    std::erase_if(all_.batches, [](const auto& each) { return each.second.items.empty(); });
    return std::move(all_);
  }

 private:
  using Seat = TemplateOrigin;

  /// Without a template, its spawn is one that no other has.
  TemplateOrigin OriginOf(Entity entity) const {
    const auto mark = ledger_.All().find(entity);
    TemplateOrigin origin = world_.Exists(entity) || mark == ledger_.All().end()
                                ? world_.OriginOf(entity)
                                : Refreshed(world_, mark->second.origin);
    if (origin.name.empty()) origin.spawn = UINT32_MAX;
    return origin;
  }
  bool IsArranged(Entity entity) const {
    const auto mark = ledger_.All().find(entity);
    return mark != ledger_.All().end() && mark->second.arranged;
  }
  std::optional<Seat> SeatOf(Entity entity) const {
    if (const auto seat = seats_.find(entity); seat != seats_.end()) return seat->second;
    return world_.Exists(entity) && heirs_.contains(OriginOf(entity).spawn)
               ? std::nullopt
               : SeatOf(OriginOf(entity));
  }
  std::optional<Seat> SeatOf(const TemplateOrigin& origin) const {
    if (origin.name.empty()) return {};
    if (!heirs_.contains(origin.spawn)) return origin;
    const auto member = members_.find({origin.spawn, origin.node});
    return member != members_.end() ? std::optional(member->second) : std::nullopt;
  }
  static bool Together(const std::optional<Seat>& a, const std::optional<Seat>& b) {
    return a && b && a->spawn == b->spawn;
  }
  std::span<const NodePatch> NodesOf(const std::string& name) const {
    return FindTemplate(world_, name)->patch.nodes;
  }
  EntityEdit& EditOf(const Seat& seat) {
    const auto node = static_cast<std::uint32_t>(seat.node);
    return edits_[seat.name].try_emplace(node, EntityEdit{.node = node}).first->second;
  }

  Unsaved::Item ItemFor(Entity entity, std::string what) const {
    const TemplateOrigin origin = OriginOf(entity);
    std::string label = world_.Exists(entity) ? LabelOf(world_, entity)
                        : origin.name.empty() ? ""
                                              : NodesOf(origin.name)[origin.node].name;
    return {entity, label.empty() ? origin.name : label, std::move(what)};
  }
  void Tell(const Seat& seat, Entity entity, std::string what) {
    all_.batches[seat.name].items.push_back(ItemFor(entity, std::move(what)));
  }
  void LeaveOut(Entity entity, std::string why) {
    all_.left_out.push_back(ItemFor(entity, std::move(why)));
  }

  Seat NewSeat(const Seat& parent) {
    Seat seat = {parent.name, NodesOf(parent.name).size() + added_[parent.name]++, parent.spawn};
    EditOf(seat).parent = static_cast<std::uint32_t>(parent.node);
    return seat;
  }
  Seat Inherited(const Seat& parent, std::uint32_t spawn, std::size_t base_node) {
    Seat seat = NewSeat(parent);
    EditOf(seat).heir = static_cast<std::uint32_t>(seats_.at(heirs_.at(spawn)).node);
    EditOf(seat).base_node = static_cast<std::uint32_t>(base_node);
    return members_[{spawn, base_node}] = seat;
  }

  /// Seats an entity that the designer has placed, or that came with one.
  void Admit(Entity entity, const std::optional<Seat>& parent) {
    const TemplateOrigin origin = OriginOf(entity);
    const auto heir = heirs_.find(origin.spawn);
    if (IsArranged(entity) && (origin.name.empty() || IsTop(world_, origin))) {
      if (!origin.name.empty() && CountTops(NodesOf(origin.name)) != 1)
        return LeaveOut(entity, "its template has several top entries, whose places are not saved");
      if (!parent || parent->spawn == origin.spawn) return LeaveOut(entity, std::string(kLoose));
      const Seat& seat = seats_[entity] = NewSeat(*parent);
      EditOf(seat).base = origin.name;
      Tell(seat, entity, "placed");
      if (!origin.name.empty()) heirs_[origin.spawn] = entity;
      members_[{origin.spawn, origin.node}] = seat;
    } else if (!origin.name.empty() && heir != heirs_.end() &&
               Together(parent, SeatOf(heir->second))) {
      seats_[entity] = Inherited(*parent, origin.spawn, origin.node);
    } else {
      return;
    }
    all_.batches[parent->name].newcomers.push_back({entity, seats_[entity]});
  }

  /// What the designer has placed is saved though the game has destroyed it since.
  void AdmitFallen(Entity entity) {
    const auto mark = ledger_.All().find(entity);
    if (mark == ledger_.All().end() || !mark->second.arranged || mark->second.destroyed ||
        world_.Exists(entity) || !IsTop(world_, OriginOf(entity)) || !fallen_.insert(entity).second)
      return;
    const Entity parent = ledger_.Current(mark->second.parent);
    AdmitFallen(parent);
    const std::optional<Seat> seat = SeatOf(parent);
    Admit(entity, seat ? seat : SeatOf(Refreshed(world_, mark->second.parent_origin)));
    if (seats_.contains(entity)) AdmitAbsent(OriginOf(entity).spawn, entity);
  }

  /// What the game has destroyed or taken away is still part of what the designer placed.
  void AdmitAbsent(std::uint32_t spawn, Entity heir) {
    if (!heir) return;
    const std::span<const NodePatch> nodes = NodesOf(OriginOf(heir).name);
    for (std::size_t node = 1; node < nodes.size(); ++node) {
      const auto parent = members_.find({spawn, nodes[node].parent});
      if (parent != members_.end() && !members_.contains({spawn, node}) &&
          !taken_.contains({spawn, node}))
        Inherited(parent->second, spawn, node);
    }
  }

  /// Whether the template's own children of an entity are in the template's order.
  bool IsInOrder(Entity parent, const Seat& seat) {
    const auto [known, is_new] = in_order_.try_emplace(parent, true);
    if (!is_new) return known->second;
    const std::span<const NodePatch> nodes = NodesOf(seat.name);
    std::size_t last = 0;
    for (const Entity child : world_.Children(parent)) {
      const std::optional<Seat> own = SeatOf(child);
      if (!Together(own, seat) || own->node >= nodes.size()) continue;
      if (nodes[own->node].parent != seat.node || std::exchange(last, own->node) > own->node)
        known->second = false;
    }
    return known->second;
  }

  void Arrange(Entity entity, const Seat& seat) {
    const std::optional<Seat> parent = SeatOf(world_.Parent(entity));
    if (!seats_.contains(entity)) {
      if (IsTop(world_, seat)) return;
      if (!Together(parent, seat)) return LeaveOut(entity, "it was moved out of its template");
      if (IsInOrder(world_.Parent(entity), *parent)) return;
      EditOf(seat).parent = static_cast<std::uint32_t>(parent->node);
      Tell(seat, entity, "moved");
    }
    for (Entity next = NextSibling(world_, entity); next; next = NextSibling(world_, next)) {
      const std::optional<Seat> sibling = SeatOf(next);
      if (!Together(sibling, seat)) continue;
      EditOf(seat).before = static_cast<std::uint32_t>(sibling->node);
      return;
    }
  }

  /// Turns live references into those of the edit.
  std::vector<Value> Spelled(std::vector<Value> values, const Seat& seat) {
    for (Value& value : values) {
      RemapReferences(value, [&](Entity handle) {
        const Entity target = ledger_.Current(handle);
        const std::optional<Seat> other = SeatOf(target);
        if (Together(other, seat)) return ReferenceTo(other->node);
        const auto* lasting = world_.Get<LastingName>(target);
        if (lasting == nullptr) return world_.Exists(target) ? kStranger : Entity();
        return NamedReference(
            all_.batches[seat.name].edit.lasting_names.emplace_back(lasting->name));
      });
    }
    return values;
  }

  /// The values that the entity would have without the edit.
  std::vector<Value> Inheritance(Entity entity, const TypeInfo& type) const {
    const TemplateOrigin origin = OriginOf(entity);
    std::vector<Value> values;
    for (const ConstView value : TemplateValues(world_, origin)) {
      if (value.type != &type) continue;
      RemapReferences(values.emplace_back(value), [&](Entity reference) {
        if (!heirs_.contains(origin.spawn)) return reference;
        const auto member = members_.find({origin.spawn, reference.Bits() - 1});
        return member != members_.end() ? ReferenceTo(member->second.node) : Entity();
      });
    }
    return values;
  }

  void Revalue(Entity entity, const Seat& seat, const TypeInfo& type, const Intent& intent) {
    std::vector<EntityEdit::Component>& components = EditOf(seat).components;
    // Another spawn of the template may have been edited too.
    const auto earlier = std::ranges::find(components, &type, &EntityEdit::Component::type);
    const std::vector<Value> present =
        earlier != components.end() ? earlier->instances : Inheritance(entity, type);
    const std::vector<Value> base = Spelled(intent.base, seat);
    std::vector<Value> values = Spelled(intent.wanted, seat);
    if (base.size() == values.size() && base.size() == present.size()) {
      const std::vector<Value> wanted = std::exchange(values, present);
      for (std::size_t i = 0; i < base.size(); ++i) CarryChanges(base[i], wanted[i], values[i]);
    }
    bool strange = false;
    for (Value& value : values) {
      ForEachReference(value, [&](const FieldInfo& /*field*/, Entity& target) {
        strange = strange || target == kStranger;
      });
    }
    if (strange) {
      unsettled_.insert(entity);
      return LeaveOut(entity, Cat("its ", type.name, " refers to an entity outside its template, ",
                                  "which has no LastingName"));
    }
    if (earlier != components.end() && Overrides(Inheritance(entity, type), present, values)) {
      unsettled_.insert(entity);
      return LeaveOut(entity,
                      Cat("another spawn of ", seat.name, " has another edit of its ", type.name));
    }
    if (AllEqual(present, values)) return;
    if (!seats_.contains(entity) || !IsArranged(entity))
      Tell(seat, entity,
           Cat(type.name, values.empty()    ? " removed"
                          : present.empty() ? " added"
                                            : ""));
    std::erase_if(components, [&](const auto& each) { return each.type == &type; });
    components.push_back({&type, std::move(values)});
  }

  void Gather(Entity entity, const Mark& mark) {
    const std::optional<Seat> seat = SeatOf(entity);
    if (!seat) {
      // What has gone from a newcomer is settled with that.
      const auto heir = heirs_.find(OriginOf(entity).spawn);
      if (!world_.Exists(entity) && heir != heirs_.end() && heir->second)
        all_.batches[seats_.at(heir->second).name].marked.push_back(entity);
      if (!world_.Exists(entity)) return;
      if (!mark.intents.empty() && !mark.arranged) LeaveOut(entity, "it comes from no template");
      if (mark.arranged && !OriginOf(entity).name.empty())
        LeaveOut(entity, "it was moved out of its template");
      return;
    }
    const bool is_top = !seats_.contains(entity) && IsTop(world_, *seat);
    if (mark.destroyed && (!is_top || CountTops(NodesOf(seat->name)) > 1)) {
      EditOf(*seat).remove = true;
      Tell(*seat, entity, "destroyed");
    }
    if (mark.arranged && world_.Exists(entity)) Arrange(entity, *seat);
    const bool is_loose = mark.arranged && is_top;
    for (const auto& [type, intent] : mark.intents) {
      // Where one spawn was put, and what it is called, say nothing of the others.
      const bool particular = type == &TypeOf<TransformComponent>() ||
                              type == &TypeOf<ScaleComponent>() ||
                              type == world_.GetSchema().Identifier();
      if (!is_loose || !particular) Revalue(entity, *seat, *type, intent);
    }
    if (!is_loose && !unsettled_.contains(entity))
      all_.batches[seat->name].marked.push_back(entity);
  }

  const World& world_;
  const Ledger& ledger_;
  Unsaved all_;
  std::map<std::string, std::map<std::uint32_t, EntityEdit>> edits_;
  std::map<std::string, std::size_t> added_;
  /// Those of the entities that are new to their templates.
  std::unordered_map<Entity, Seat> seats_;
  /// By each spawn that the designer has placed: its top, or null if that has gone.
  std::map<std::uint32_t, Entity> heirs_;
  /// These two are by spawn and node. The second has what the designer has moved or destroyed.
  std::map<std::pair<std::uint32_t, std::size_t>, Seat> members_;
  std::set<std::pair<std::uint32_t, std::size_t>> taken_;
  std::unordered_map<Entity, bool> in_order_;
  std::unordered_set<Entity> fallen_;
  std::unordered_set<Entity> unsettled_;
};

}  // namespace

Unsaved Unsaved::Of(const World& world, const Ledger& ledger) {
  return Gatherer(world, ledger).Run();
}

}  // namespace warren::inspector
