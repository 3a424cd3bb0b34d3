#include "editing/change.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "codes.h"
#include "tree_walk.h"
#include "values/instance.h"
#include "warren/components.warren.h"
#include "warren/fields.h"
#include "warren/introspection.h"
#include "warren/template_changes.h"

namespace warren::inspector {
namespace {

bool SameValues(const Holding& a, const Holding& b) { return AllEqual(a.values, b.values); }

bool OfOneSpawn(const TemplateOrigin& a, const TemplateOrigin& b) {
  return !a.name.empty() && !b.name.empty() && a.spawn == b.spawn;
}

/// Without references, which are of nodes.
Holdings InheritanceOf(const World& world, const TemplateOrigin& origin) {
  Holdings inherited;
  for (const ConstView value : TemplateValues(world, origin)) {
    RemapReferences(inherited[value.type].values.emplace_back(value),
                    [](Entity /*node*/) { return Entity(); });
  }
  return inherited;
}

/// What an entity would hold by now, had it followed the edits of its template.
Holdings Followed(Holdings held, const Holdings& then, const Holdings& now) {
  std::erase_if(held, [&](const auto& each) {
    return then.contains(each.first) && !now.contains(each.first);
  });
  for (const auto& [type, newer] : now) {
    const auto older = then.find(type);
    if (older == then.end()) held.emplace(type, newer);
    if (older == then.end() || !held.contains(type) || SameValues(older->second, newer)) continue;
    std::vector<Value>& values = held[type].values;
    if (SameValues(older->second, held[type])) {
      values = newer.values;
    } else if (values.size() == newer.values.size() &&
               values.size() == older->second.values.size()) {
      const std::vector<Value> own = std::exchange(values, newer.values);
      for (std::size_t i = 0; i < own.size(); ++i)
        CarryChanges(older->second.values[i], own[i], values[i]);
    }
  }
  return held;
}

/// A component that refers to an entity.
struct Referrer {
  Entity entity;
  const TypeInfo* type;
  /// Whether its entity goes when that one does.
  bool follows;
};

std::unordered_multimap<Entity, Referrer> ReferrersIn(const World& world) {
  std::vector<const TypeInfo*> types;
  for (const TypeInfo* type : world.GetSchema().Types()) {
    if (type->kind == TypeKind::kComponent && IsOwnComponent(*type) && HasReferences(*type))
      types.push_back(type);
  }
  std::unordered_multimap<Entity, Referrer> referrers;
  Walk(world, world.Root(), [&](Entity entity, std::size_t /*depth*/) {
    for (const TypeInfo* type : types) {
      for (std::size_t i = 0; world.Get(entity, *type, i).data != nullptr; ++i) {
        Value value(world.Get(entity, *type, i));
        ForEachReference(value, [&](const FieldInfo& field, Entity& target) {
          if (target)
            referrers.emplace(target, Referrer{entity, type, field.link == LinkRule::kDestroy});
        });
      }
    }
    return true;
  });
  return referrers;
}

/// What may go with some entities, and the components that refer to any of it.
struct Fallout {
  Fallout(const World& world, std::vector<Entity> pending) {
    const std::unordered_multimap<Entity, Referrer> referrers = ReferrersIn(world);
    while (!pending.empty()) {
      const Entity top = pending.back();
      pending.pop_back();
      Walk(world, top, [&](Entity entity, std::size_t /*depth*/) {
        if (!doomed.insert(entity).second) return false;
        for (auto [each, end] = referrers.equal_range(entity); each != end; ++each) {
          touched[each->second.entity].insert(each->second.type);
          if (each->second.follows && each->second.entity != world.Root())
            pending.push_back(each->second.entity);
        }
        return true;
      });
    }
  }

  std::unordered_set<Entity> doomed;
  std::map<Entity, std::set<const TypeInfo*, ById>, ById> touched;
};

}  // namespace

Change::Place Performer::PlaceOf(Entity entity) const {
  return {entity, world_.Parent(entity), NextSibling(world_, entity)};
}

Holding Performer::HoldingOf(Entity entity, const TypeInfo& type) const {
  Holding holding;
  for (std::size_t i = 0; world_.Get(entity, type, i).data != nullptr; ++i) {
    holding.values.emplace_back(world_.Get(entity, type, i));
    holding.lifetimes.push_back(world_.RemainingLifetime(entity, type, i));
  }
  holding.enabled = holding.values.empty() || world_.IsEnabled(entity, type);
  return holding;
}

Holdings Performer::HoldingsOf(Entity entity) const {
  Holdings holdings;
  for (const TypeInfo* type : world_.Components(entity)) {
    if (IsOwnComponent(*type)) holdings[type] = HoldingOf(entity, *type);
  }
  return holdings;
}

std::vector<Value> Performer::Current(std::vector<Value> values) const {
  for (Value& value : values)
    RemapReferences(value, [&](Entity target) { return ledger_.Current(target); });
  return values;
}

void Performer::SetLifetimes(Entity entity, const TypeInfo& type, const Holding& holding) {
  for (std::size_t i = 0; i < holding.lifetimes.size(); ++i) {
    if (holding.lifetimes[i] != kForever && world_.Get(entity, type, i).data != nullptr)
      world_.SetLifetime(entity, type, holding.lifetimes[i], i);
  }
}

void Performer::Put(Entity entity, const TypeInfo& type, const Holding& holding) {
  if (!world_.Exists(entity) || SameValues(HoldingOf(entity, type), holding)) return;
  WorldEdit::Apply(world_, {.reason = LoadReason::kReload}, [&](WorldEdit& edit) {
    edit.Set(entity, type, holding.values, holding.enabled);
  });
  SetLifetimes(entity, type, holding);
}

Result<Change> Performer::Track(std::span<const Entity> entities, FunctionRef<Status()> edit,
                                const TypeInfo* type,
                                FunctionRef<void(std::vector<Value>&)> amend) {
  std::vector<Holdings> before;
  before.reserve(entities.size());
  for (const Entity entity : entities) before.push_back(HoldingsOf(entity));
  if (Status edited = edit(); !edited) return edited;
  Change inverse;
  for (std::size_t i = 0; i < entities.size(); ++i) {
    const Entity entity = entities[i];
    if (!world_.Exists(entity)) continue;
    for (const TypeInfo* held : world_.Components(entity)) {
      if (IsOwnComponent(*held)) before[i][held];
    }
    for (const auto& [each, old] : before[i]) {
      Change::Write write = {entity, each, HoldingOf(entity, *each), old};
      const bool differs = !SameValues(write.from, old);
      if (!differs && each != type && write.from.enabled == old.enabled) continue;
      const bool computed =
          each == &TypeOf<MatrixComponent>() && !old.values.empty() && !write.from.values.empty();
      write.intended = each == type || (differs && !computed);
      write.intent = ledger_.IntentOf(entity, *each);
      if (write.intended) {
        ledger_.Note(entity, *each, old.values, write.from.values,
                     each == type ? amend : decltype(amend)());
      }
      inverse.writes.push_back(std::move(write));
    }
  }
  return inverse;
}

Status Performer::Check(const Change& change) const {
  std::unordered_set<Entity> revived;
  const auto is_there = [&](Entity entity) {
    return revived.contains(entity) || world_.Exists(ledger_.Current(entity));
  };
  bool possible = change.destroy.empty() || std::ranges::any_of(change.destroy, is_there);
  for (const Change::Memento& memento : change.revive) {
    possible = possible && is_there(memento.place.parent) && !is_there(memento.place.entity);
    revived.insert(memento.place.entity);
  }
  if (change.move) {
    possible = possible && is_there(change.move->entity) && is_there(change.move->parent);
  } else if (change.revive.empty() && !change.writes.empty()) {
    possible = std::ranges::any_of(change.writes, is_there, &Change::Write::entity);
  }
  if (possible) return {};
  return Error(Code::kGone, "the game has since destroyed an entity that the edit concerns");
}

Status Performer::MoveTo(WorldEdit& edit, const Change::Place& place) const {
  const Entity parent = ledger_.Current(place.parent);
  const Entity before = ledger_.Current(place.before);
  return edit.Move(ledger_.Current(place.entity), parent,
                   world_.Parent(before) == parent ? before : Entity());
}

void Performer::Revive(WorldEdit& edit, std::span<const Change::Memento> mementos,
                       Change& inverse) {
  std::unordered_set<Entity> made;
  std::vector<const Change::Place*> tops;
  for (const Change::Memento& memento : mementos) {
    const Entity parent = ledger_.Current(memento.place.parent);
    const Entity entity = edit.Create(parent);
    if (!entity) break;
    ledger_.NoteRevival(memento.place.entity, entity);
    made.insert(entity);
    if (made.contains(parent)) continue;
    inverse.destroy.push_back(entity);
    tops.push_back(&memento.place);
  }
  for (auto top = tops.rbegin(); top != tops.rend(); ++top) MoveTo(edit, **top);
  for (const Change::Memento& memento : mementos.first(made.size())) {
    const Entity entity = ledger_.Current(memento.place.entity);
    // A save may have made its parent part of another template.
    if (!memento.with_parent || OfOneSpawn(world_.OriginOf(world_.Parent(entity)), memento.origin))
      edit.SetOrigin(entity, Refreshed(world_, memento.origin));
    const TemplateOrigin origin = world_.OriginOf(entity);
    for (const auto& [type, holding] :
         origin.name.empty()
             ? memento.holdings
             : Followed(memento.holdings, memento.inherited, InheritanceOf(world_, origin)))
      edit.Set(entity, *type, Current(holding.values), holding.enabled);
  }
}

void Performer::RestoreMark(const Change::Memento& memento) {
  const Entity entity = ledger_.Current(memento.place.entity);
  ledger_.Clear(memento.place.entity);
  if (!world_.Exists(entity)) return;
  // Once its deletion has been saved, it is new to its template, with all that it has.
  const bool is_new = !memento.origin.name.empty() && world_.OriginOf(entity).name.empty();
  ledger_.Change(entity, [&](Mark& mark) {
    mark.arranged = memento.mark.arranged || is_new;
    if (!is_new) mark.intents = memento.mark.intents;
  });
  for (const auto& [type, holding] : memento.holdings) {
    SetLifetimes(entity, *type, holding);
    if (!is_new) continue;
    const bool computed =
        type == &TypeOf<MatrixComponent>() && world_.Has<TransformComponent>(entity);
    const std::vector<Value> values = computed ? std::vector{Value(*type)} : holding.values;
    ledger_.Note(entity, *type, values, values);
  }
}

Change::Write Performer::Rewrite(WorldEdit& edit, const Change::Write& write) {
  const Entity entity = ledger_.Current(write.entity);
  const Holding live = HoldingOf(entity, *write.type);
  const std::vector<Value> from = Current(write.from.values);
  Holding next = {Current(write.to.values), write.to.lifetimes, live.enabled};
  if (write.from.enabled != write.to.enabled) next.enabled = write.to.enabled;
  // A link's clean-up may have taken instances away since.
  const bool whole = !write.intended && write.from.enabled == write.to.enabled &&
                     live.values.size() < next.values.size();
  if (from.size() == next.values.size() && !whole) {
    const std::vector<Value> to = std::exchange(next.values, live.values);
    for (std::size_t i = 0; i < to.size() && i < live.values.size(); ++i)
      CarryChanges(from[i], to[i], next.values[i]);
    next.lifetimes = live.lifetimes;
  }
  edit.Set(entity, *write.type, next.values, next.enabled);
  return {entity, write.type, next, live, write.intended, ledger_.IntentOf(entity, *write.type)};
}

Status Performer::Destroy(std::span<const Entity> tops, Change& inverse) {
  std::vector<Entity> living;
  for (const Entity top : tops) living.push_back(ledger_.Current(top));
  std::erase_if(living, [&](Entity top) { return !world_.Exists(top); });
  if (living.front() == world_.Root()) return world_.Destroy(world_.Root());
  const Fallout fallout(world_, living);
  Walk(world_, world_.Root(), [&](Entity entity, std::size_t /*depth*/) {
    if (!fallout.doomed.contains(entity)) return true;
    if (!fallout.doomed.contains(world_.Parent(entity))) StoreRuntimeData(world_, entity);
    const TemplateOrigin origin = world_.OriginOf(entity);
    Change::Memento& memento = inverse.revive.emplace_back();
    memento.place = PlaceOf(entity);
    memento.origin = origin;
    memento.holdings = HoldingsOf(entity);
    memento.inherited = InheritanceOf(world_, origin);
    memento.with_parent = OfOneSpawn(world_.OriginOf(world_.Parent(entity)), origin);
    return true;
  });
  for (const auto& [entity, types] : fallout.touched) {
    for (const TypeInfo* type : types)
      inverse.writes.push_back({entity, type, {}, HoldingOf(entity, *type)});
  }
  // Those that follow by a link would otherwise wait for a sync point, and be missed.
  for (const Change::Memento& memento : inverse.revive) {
    if (world_.Exists(memento.place.entity)) world_.Destroy(memento.place.entity);
  }

  std::erase_if(inverse.revive, [&](const auto& each) { return world_.Exists(each.place.entity); });
  std::erase_if(inverse.writes, [&](const auto& each) { return !world_.Exists(each.entity); });
  for (Change::Write& write : inverse.writes) {
    write.from = HoldingOf(write.entity, *write.type);
    for (Value& value : write.from.values)
      RemapReferences(value, [&](Entity each) { return world_.Exists(each) ? each : Entity(); });
  }
  for (Change::Memento& memento : inverse.revive) {
    ledger_.Change(memento.place.entity, [&](Mark& mark) {
      memento.mark = std::exchange(mark, {.origin = memento.origin});
      // What a newcomer brought stays known as such.
      mark.arranged = memento.mark.arranged;
      mark.destroyed = mark.arranged || world_.Exists(memento.place.parent);
    });
  }
  return {};
}

Result<Change> Performer::Perform(const Change& change, bool saved_since) {
  if (Status possible = Check(change); !possible) return possible;
  Change inverse;
  if (change.toggle) {
    inverse.toggle = {change.toggle->system, world_.IsSystemEnabled(change.toggle->system)};
    const Status toggled = world_.SetSystemEnabled(change.toggle->system, change.toggle->enabled);
    if (!toggled) return toggled;
    return inverse;
  }
  if (!change.destroy.empty()) {
    if (Status destroyed = Destroy(change.destroy, inverse); !destroyed) return destroyed;
    return inverse;
  }
  Status moved;
  std::vector<const Change::Write*> written;
  const LoadReason reason = change.revive.empty() ? LoadReason::kMerge : LoadReason::kLoad;
  WorldEdit::Apply(world_, {.reason = reason}, [&](WorldEdit& edit) {
    Revive(edit, change.revive, inverse);
    if (change.move) {
      inverse.move = PlaceOf(ledger_.Current(change.move->entity));
      if (moved = MoveTo(edit, *change.move); !moved) return;
    }
    for (const Change::Write& write : change.writes) {
      if (!world_.Exists(ledger_.Current(write.entity))) continue;
      inverse.writes.push_back(Rewrite(edit, write));
      written.push_back(&write);
    }
  });
  if (!moved) return moved;
  if (inverse.move) ledger_.MarkArranged(inverse.move->entity);
  for (const Change::Memento& memento : change.revive) RestoreMark(memento);
  for (std::size_t i = 0; i < written.size(); ++i) {
    const Change::Write& done = inverse.writes[i];
    if (done.from.values.size() != done.to.values.size())
      SetLifetimes(done.entity, *done.type, done.from);
    if (!done.intended) continue;
    saved_since ? ledger_.Note(done.entity, *done.type, done.to.values, done.from.values)
                : ledger_.SetIntent(done.entity, *done.type, written[i]->intent);
  }
  // Destroying them again has the same effects on those that refer to them.
  if (!inverse.destroy.empty()) inverse.writes.clear();
  return inverse;
}

}  // namespace warren::inspector
