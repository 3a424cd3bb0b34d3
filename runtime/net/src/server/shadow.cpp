#include "server/shadow.h"

#include <algorithm>

#include "codes.h"
#include "warren/nesting.h"
#include "warren/value_patch.h"

namespace warren::net {
namespace {

/// Between the ranks of siblings, so that one can usually go between two without moving others.
constexpr std::uint64_t kRankGap = 64;

wire::Change ChangeRecord(NetworkId entity, TypeIndex type, bool disabled) {
  wire::Change change;
  change.entity = entity;
  change.type = type;
  change.disabled = disabled;
  return change;
}

}  // namespace

Shadow::Shadow(World& world, const TypeTable& types)
    : world_(world),
      types_(types),
      follower_(*Follower::Create(
          world, {.components = {types.Components().begin(), types.Components().end()}})),
      node_keys_(world),
      watch_(world, {.on_restore = [this](const std::any& /*state*/) { restored_ = true; }}) {
  AdoptSubtree(world.Root());
  BeginFrame();
  EndFrame();
}

Slot Shadow::SlotOf(Entity entity) const {
  const auto found = by_entity_.find(entity);
  return found != by_entity_.end() ? found->second : kNoSlot;
}

Slot Shadow::SlotOf(NetworkId id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : kNoSlot;
}

NetworkId Shadow::IdOf(Entity entity) const {
  const Slot slot = SlotOf(entity);
  return slot != kNoSlot ? IdAt(slot) : 0;
}

const Delta& Shadow::BeginFrame() {
  node_keys_.Refresh();
  const Changes& changes = follower_.Take();
  for (const Entity entity : changes.destroyed) {
    if (const Slot slot = SlotOf(entity); slot != kNoSlot) Retire(slot);
  }
  if (std::exchange(restored_, false)) {
    ReplaceStrangers();
    RereadReferences();
  }
  for (const Entity entity : changes.created) {
    if (SlotOf(entity) == kNoSlot) AdoptSubtree(entity);
  }
  for (const Entity entity : changes.moved) Unrank(SlotOf(entity));
  for (const Slot slot : unranked_) {
    if (records_[slot].unranked) RankAround(slot);
  }
  unranked_.clear();

  const auto reread = [&](Entity entity, TypeIndex type) {
    const Slot slot = SlotOf(entity);
    if (slot != kNoSlot && !records_[slot].fresh && !records_[slot].destroyed) Read(slot, type);
  };
  for (const auto& [entity, type] : std::exchange(waiting_, {})) reread(entity, type);
  for (const Changes::Component& change : changes.components)
    reread(change.entity, *types_.IndexOf(*change.type));
  ReadFresh();
  return delta_;
}

void Shadow::EndFrame() {
  for (const Slot slot : delta_.destroyed) {
    if (SlotOf(records_[slot].entity) == slot) by_entity_.erase(records_[slot].entity);
    by_id_.erase(records_[slot].id);
    records_[slot] = {};
    free_.push_back(slot);
  }
  delta_.placed.clear();
  delta_.destroyed.clear();
  delta_.changes.clear();
  // To clear a table takes as long as it has ever been large.
  for (Encoded* encoded : {&arrivals_, &moves_, &removals_}) *encoded = Encoded();
}

Shadow::Origin Shadow::OriginOf(Entity entity) {
  const TemplateOrigin origin = world_.OriginOf(entity);
  if (origin.name.empty()) return {};
  return {TypeIdOf(origin.name), node_keys_.KeyOf(origin.name, origin.node), origin.spawn};
}

void Shadow::Retire(Slot slot) {
  Record& record = records_[slot];
  record.destroyed = true;
  delta_.destroyed.push_back(slot);
  // A restore has given the handle to another entity.
  if (world_.Exists(record.entity)) by_entity_.erase(record.entity);
}

void Shadow::ReplaceStrangers() {
  std::vector<Entity> strangers;
  for (Slot slot = kRootSlot + 1; slot < records_.size(); ++slot) {
    const Record& record = records_[slot];
    if (!record.entity || record.destroyed || record.origin == OriginOf(record.entity)) continue;
    strangers.push_back(record.entity);
    Retire(slot);
  }
  for (const Entity entity : strangers) {
    if (SlotOf(entity) == kNoSlot) AdoptSubtree(entity);
  }
}

void Shadow::RereadReferences() {
  for (const Record& record : records_) {
    for (const Part& part : record.parts) {
      if (types_.HasReferences(part.type)) waiting_.emplace_back(record.entity, part.type);
    }
  }
}

void Shadow::AdoptSubtree(Entity top) {
  std::vector<Entity> members = {top};
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (free_.empty()) {
      free_.push_back(static_cast<Slot>(records_.size()));
      records_.emplace_back();
    }
    const Slot slot = free_.back();
    free_.pop_back();
    records_[slot] = {
        .entity = members[i], .origin = OriginOf(members[i]), .id = ++last_id_, .fresh = true};
    by_entity_.emplace(members[i], slot);
    by_id_.emplace(last_id_, slot);
    fresh_.push_back(slot);
    if (slot != kRootSlot) Unrank(slot);
    for (const Entity child : world_.Children(members[i])) {
      const Slot known = SlotOf(child);
      known != kNoSlot ? Unrank(known) : members.push_back(child);
    }
  }
}

void Shadow::Unrank(Slot slot) {
  if (!std::exchange(records_[slot].unranked, true)) unranked_.push_back(slot);
}

void Shadow::RankAround(Slot slot) {
  Entity next = records_[slot].entity;
  Entity previous = PreviousSibling(world_, next);
  for (; previous && records_[SlotOf(previous)].unranked;
       previous = PreviousSibling(world_, next)) {
    next = previous;
  }
  std::uint64_t rank = previous ? records_[SlotOf(previous)].rank : 0;
  const Slot parent = SlotOf(world_.Parent(next));

  // The run of siblings takes in ranked ones too, until there is room for all of it.
  std::vector<Slot> run;
  std::uint64_t step = kRankGap;
  for (; next; next = NextSibling(world_, next)) {
    const Slot sibling = SlotOf(next);
    if (!records_[sibling].unranked && records_[sibling].rank > rank + run.size()) {
      step = std::min(step, (records_[sibling].rank - rank) / (run.size() + 1));
      break;
    }
    run.push_back(sibling);
  }
  for (const Slot member : run) {
    Record& record = records_[member];
    rank += step;
    if (record.parent != parent || record.rank != rank) delta_.placed.push_back(member);
    record.parent = parent;
    record.rank = rank;
    record.unranked = false;
  }
}

void Shadow::ReadFresh() {
  for (const Slot slot : fresh_) {
    for (const TypeInfo* type : world_.Components(records_[slot].entity)) {
      if (type->replicate) Read(slot, *types_.IndexOf(*type));
    }
    records_[slot].fresh = false;
  }
  fresh_.clear();
}

Value Shadow::WithIds(ConstView value, Slot slot, TypeIndex type) {
  Value copy(value);
  RemapReferences(copy, [&](Entity target) {
    const std::pair component(records_[slot].entity, type);
    if (IsPromised(world_, target) && (waiting_.empty() || waiting_.back() != component)) {
      waiting_.push_back(component);
    }
    return AsReference(world_.Exists(target) ? IdOf(target) : 0);
  });
  return copy;
}

void Shadow::Read(Slot slot, TypeIndex type) {
  Record& record = records_[slot];
  const TypeInfo& info = *types_.At(type);
  Part* part = FindPart(record.parts, type);
  const bool present = world_.Get(record.entity, info).data != nullptr;
  if (part == nullptr && !present) return;
  if (part == nullptr) part = &record.parts.emplace_back(Part{type});

  wire::Change change =
      ChangeRecord(record.id, type, present && !world_.IsEnabled(record.entity, info));
  bool differs = std::exchange(part->disabled, change.disabled) != change.disabled;
  std::vector<Value>& values = part->values;
  std::size_t count = 0;
  for (; world_.Get(record.entity, info, count).data != nullptr; ++count) {
    ConstView now = world_.Get(record.entity, info, count);
    std::optional<Value> translated;
    if (NestsTooDeep(now)) {
      // Every client would refuse it and leave, so they keep what they have.
      world_.Report(Error(Code::kUnsendable, "a change to ", info.full_name, " was not sent: it ",
                          Nesting::Fault()));
      now = count < values.size() ? ConstView(values[count])
                                  : ConstView(info, info.layout.defaults(info));
    } else if (types_.HasReferences(type)) {
      now = translated.emplace(WithIds(now, slot, type));
    }
    if (count == values.size()) {
      if (!record.fresh) change.values.push_back(PatchFromDefaults(now));
      values.emplace_back(now);
      differs = true;
    } else if (!change.values.emplace_back(Diff(values[count], now).bytes).empty()) {
      Assign(values[count], now);
      differs = true;
    }
  }
  differs = differs || count != values.size();
  values.erase(values.begin() + static_cast<std::ptrdiff_t>(count), values.end());
  if (count == 0) record.parts.erase(record.parts.begin() + (part - record.parts.data()));
  if (differs && !record.fresh) {
    AppendRecord(delta_.changes.emplace_back(slot, std::string()).second, kChanges, change);
  }
}

wire::Placement Shadow::PlacementAt(Slot slot) const {
  wire::Placement placement;
  placement.entity = IdAt(slot);
  placement.parent = IdAt(ParentAt(slot));
  placement.rank = records_[slot].rank;
  return placement;
}

const std::string& Shadow::Arrival(Slot slot) {
  const auto [entry, added] = arrivals_.try_emplace(slot);
  std::string& bytes = entry->second;
  if (!added) return bytes;
  if (slot != kRootSlot) {
    wire::Placement placement = PlacementAt(slot);
    TemplateOrigin origin = world_.OriginOf(EntityAt(slot));
    if (!origin.name.empty()) placement.spawn = origin.spawn;
    placement.template_node = node_keys_.KeyOf(origin.name, origin.node);
    placement.template_name = std::move(origin.name);
    AppendRecord(bytes, kPlacements, placement);
  }
  for (const Part& part : records_[slot].parts) {
    wire::Change change = ChangeRecord(IdAt(slot), part.type, part.disabled);
    for (const Value& value : part.values) change.values.push_back(PatchFromDefaults(value));
    AppendRecord(bytes, kChanges, change);
  }
  return bytes;
}

const std::string& Shadow::Move(Slot slot) {
  std::string& bytes = moves_[slot];
  if (bytes.empty()) AppendRecord(bytes, kPlacements, PlacementAt(slot));
  return bytes;
}

const std::string& Shadow::Removal(Slot slot) {
  std::string& bytes = removals_[slot];
  wire::Removal removal;
  removal.entity = IdAt(slot);
  if (bytes.empty()) AppendRecord(bytes, kRemovals, removal);
  return bytes;
}

}  // namespace warren::net
