#include "server/shadow.h"

#include <algorithm>

#include "server/ownership.h"
#include "warren/placement.h"

namespace warren::net {
namespace {

/// Between the ranks of siblings, so that one can usually go between two without moving others.
constexpr std::uint64_t kRankGap = 64;

Follower FollowReplicated(World& world, const TypeTable& types) {
  FollowOptions options = {.components = {types.Components().begin(), types.Components().end()}};
  for (const TypeInfo* type : {&TypeOf<NetworkPrecision>(), &TypeOf<NetworkInterest>()}) {
    options.components.push_back(type);
  }
  return *Follower::Create(world, options);
}

Follower FollowPresence(World& world) {
  FollowOptions options = {.tree = false, .writes = false};
  for (const TypeInfo* type : world.GetSchema().Types()) {
    if (type->kind == TypeKind::kComponent && !type->replicate) options.components.push_back(type);
  }
  return *Follower::Create(world, options);
}

}  // namespace

Shadow::Shadow(World& world, const TypeTable& types)
    : world_(world),
      types_(types),
      follower_(FollowReplicated(world, types)),
      presence_(FollowPresence(world)),
      node_keys_(world),
      watch_(world, {.on_restore = [this](const std::any& /*state*/) { restored_ = true; }}) {
  AdoptSubtree(world.Root());
  BeginFrame();
  EndFrame();
  const auto keep = [this](Entity entity, const ConstView& value) {
    const Slot slot = SlotOf(entity);
    // What it holds for a new owner is no business of the old one's.
    if (slot == kNoSlot || (OwnerAt(slot) != 0 && OwnerOf(world_, entity) != OwnerAt(slot))) return;
    detached_.emplace_back(slot, Value(value));
  };
  for (const TypeInfo* type : types.Components()) {
    if (!type->multi) observers_.push_back(*world.Observe(*type, {.on_detach = keep}));
  }
}

Shadow::~Shadow() {
  for (const ObserverId observer : observers_) world_.StopObserving(observer);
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
  ++serial_;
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

  std::vector<Slot> doubtful = delta_.placed;
  if (records_[kRootSlot].fresh) doubtful.push_back(kRootSlot);
  for (const Changes::Component& change : changes.components) {
    const Slot slot =
        change.type == &TypeOf<NetworkOwner>() ? SettledSlotOf(change.entity) : kNoSlot;
    if (slot != kNoSlot) doubtful.push_back(slot);
  }
  FindOwners(std::move(doubtful));
  ReadChanges(changes);
  for (const Slot slot : fresh_) {
    ReadWhole(slot);
    records_[slot].fresh = false;
  }
  fresh_.clear();
  delta_.shifted.insert(delta_.shifted.end(), delta_.placed.begin(), delta_.placed.end());
  return delta_;
}

void Shadow::EndFrame() {
  for (const Slot slot : delta_.destroyed) {
    if (SlotOf(records_[slot].entity) == slot) by_entity_.erase(records_[slot].entity);
    by_id_.erase(records_[slot].id);
    records_[slot] = {};
    free_.push_back(slot);
  }
  detached_.clear();
  delta_.placed.clear();
  delta_.destroyed.clear();
  delta_.changed.clear();
  delta_.shifted.clear();
  for (const Slot slot : written_) {
    records_[slot].open.written.clear();
    if (records_[slot].own) records_[slot].own->written.clear();
  }
  written_.clear();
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
  std::vector<TypeIndex> with_references;
  for (TypeIndex type = 0; type < types_.Components().size(); ++type) {
    if (types_.HasReferences(type)) with_references.push_back(type);
  }
  for (const Record& record : records_) {
    const StateWriter& state = (record.own ? *record.own : record.open).writer;
    for (const TypeIndex type : with_references) {
      if (state.Find(type) != nullptr) waiting_.emplace_back(record.entity, type);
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

void Shadow::FindOwners(std::vector<Slot> doubtful) {
  // A verdict that rests on a parent's old owner is revisited when that changes.
  std::vector<Slot> altered;
  for (std::size_t i = 0; i < doubtful.size(); ++i) {
    Record& record = records_[doubtful[i]];
    const auto* own = Enabled<NetworkOwner>(world_, record.entity);
    const ClientId above = record.parent != kNoSlot ? records_[record.parent].owner : 0;
    const ClientId owner = own != nullptr ? own->client : above;
    if (std::exchange(record.owner, owner) == owner) continue;
    altered.push_back(doubtful[i]);
    for (const Entity child : world_.Children(record.entity)) doubtful.push_back(SlotOf(child));
  }
  for (const Slot slot : altered) {
    Record& record = records_[slot];
    delta_.changed.push_back(slot);
    delta_.shifted.push_back(slot);
    if (record.owner == 0) record.own.reset();
    if (record.owner == 0 || record.own) continue;
    record.own = std::make_unique<Edition>();
    if (!record.fresh) ReadWhole(slot);
  }
}

const BitWriter& Shadow::State(Slot slot, bool owned, Serial known) {
  Edition& edition = owned ? *records_[slot].own : records_[slot].open;
  if (known != 0) known = edition.writer.Canonical(known);
  for (const auto& [serial, bits] : edition.written) {
    if (serial == known) return bits;
  }
  if (edition.written.empty()) written_.push_back(slot);
  BitWriter& bits = edition.written.emplace_back(known, BitWriter()).second;
  edition.writer.Write(known, owned, bits);
  return bits;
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
