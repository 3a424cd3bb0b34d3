// The part of `Shadow` that reads components.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "codes.h"
#include "server/shadow.h"
#include "warren/nesting.h"
#include "warren/placement.h"

namespace warren::net {

Slot Shadow::SettledSlotOf(Entity entity) const {
  const Slot slot = SlotOf(entity);
  return slot != kNoSlot && !records_[slot].fresh && !records_[slot].destroyed ? slot : kNoSlot;
}

void Shadow::ReadChanges(const Changes& changes) {
  for (const auto& [entity, type] : std::exchange(waiting_, {})) {
    if (const Slot slot = SettledSlotOf(entity); slot != kNoSlot) Read(slot, type);
  }
  for (const Changes::Component& change : changes.components) {
    const Slot slot = SettledSlotOf(change.entity);
    if (slot == kNoSlot) continue;
    const TypeInfo* type = change.type;
    if (type == &TypeOf<NetworkPrecision>()) type = &TypeOf<TransformComponent>();
    if (type == &TypeOf<TransformComponent>() || type == &TypeOf<ScaleComponent>()) {
      delta_.shifted.push_back(slot);
    }
    if (type == &TypeOf<NetworkInterest>()) ReadInterest(slot);
    if (const std::optional<TypeIndex> index = types_.IndexOf(*type)) Read(slot, *index);
  }
  for (const Changes::Component& change : presence_.Take().components) {
    if (const Slot slot = SettledSlotOf(change.entity); slot != kNoSlot) ReadGaps(slot);
  }
  ReadLifetimes();
}

// The journal does not hear of a new lifetime for a component that is there.
void Shadow::ReadLifetimes() {
  std::vector<std::pair<Entity, TypeIndex>> doubtful = std::exchange(timed_, {});
  ForEachTimedComponent(world_, [&](Entity entity, const TypeInfo& type) {
    if (type.replicate) timed_.emplace_back(entity, *types_.IndexOf(type));
  });
  doubtful.insert(doubtful.end(), timed_.begin(), timed_.end());
  std::ranges::sort(doubtful, {},
                    [](const auto& each) { return std::pair(each.first.Bits(), each.second); });
  doubtful.erase(std::unique(doubtful.begin(), doubtful.end()), doubtful.end());
  for (const auto& [entity, type] : doubtful) {
    if (const Slot slot = SettledSlotOf(entity); slot != kNoSlot) Read(slot, type);
  }
}

void Shadow::ReadLastValues(const std::set<Slot>& slots) {
  for (const auto& [slot, last] : detached_) {
    if (!slots.contains(slot) || !IsDestroyed(slot) || NestsTooDeep(last)) continue;
    const TypeIndex type = *types_.IndexOf(last.Type());
    const Value value = WithIds(last, slot, type);
    const Record& record = records_[slot];
    const Packed* before = (record.own ? *record.own : record.open).writer.Find(type);
    packed_.expiries = before != nullptr ? before->expiries : std::vector<double>();
    packed_.disabled = false;
    instances_.assign(1, value);
    Publish(slot, type);
  }
}

void Shadow::ReadWhole(Slot slot) {
  for (const TypeInfo* type : world_.Components(records_[slot].entity)) {
    if (type->replicate) Read(slot, *types_.IndexOf(*type));
    if (type == &TypeOf<NetworkInterest>()) ReadInterest(slot);
  }
  ReadGaps(slot);
}

void Shadow::ReadInterest(Slot slot) {
  constexpr float kLeast = 1e-3F;
  constexpr float kMost = 1e6F;
  const auto* interest = Enabled<NetworkInterest>(world_, records_[slot].entity);
  const float priority = interest != nullptr ? interest->priority : 1;
  records_[slot].priority = priority > kLeast ? std::min(priority, kMost) : kLeast;
  delta_.shifted.push_back(slot);
}

void Shadow::ReadGaps(Slot slot) {
  const Entity entity = records_[slot].entity;
  if (records_[slot].origin.name == 0) return;
  wire::Gaps gaps;
  const TypeInfo* previous = nullptr;
  for (const ConstView given : TemplateValues(world_, world_.OriginOf(entity))) {
    const TypeInfo& type = *given.type;
    if (std::exchange(previous, &type) == &type || type.replicate ||
        world_.IsEnabled(entity, type)) {
      continue;
    }
    (world_.Get(entity, type).data == nullptr ? gaps.removed : gaps.disabled).push_back(type.id);
  }
  instances_.assign(gaps.removed.empty() && gaps.disabled.empty() ? 0 : 1, gaps);
  packed_.disabled = false;
  packed_.expiries.clear();
  Publish(slot, types_.GapsIndex());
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
  const Record& record = records_[slot];
  const TypeInfo& info = *types_.At(type);
  std::vector<Value> translated;
  instances_.clear();
  packed_.expiries.clear();
  for (std::size_t i = 0; i == 0 || info.multi; ++i) {
    ConstView now = world_.Get(record.entity, info, i);
    if (now.data == nullptr) break;
    if (types_.PackingOf(type)->PatchCount() != 0 && NestsTooDeep(now)) {
      // Every client would refuse it and leave, so they keep what they have.
      world_.Report(Error(Code::kUnsendable, "a change to ", info.full_name, " was not sent: it ",
                          Nesting::Fault()));
      if ((record.own ? *record.own : record.open).writer.Find(type) != nullptr) return;
      now = {info, info.layout.defaults(info)};
    } else if (types_.HasReferences(type)) {
      now = translated.emplace_back(WithIds(now, slot, type));
    }
    instances_.push_back(now);
    packed_.expiries.push_back(world_.Time() + world_.RemainingLifetime(record.entity, info, i));
  }
  if (std::ranges::all_of(packed_.expiries, [](double expiry) { return std::isinf(expiry); })) {
    packed_.expiries.clear();
  }
  packed_.disabled = !world_.IsEnabled(record.entity, info);
  Publish(slot, type);
}

void Shadow::Publish(Slot slot, TypeIndex type) {
  Record& record = records_[slot];
  const Packing& packing = *types_.PackingOf(type);
  packed_.type = type;
  const auto publish = [&](StateWriter& state, Packing::Audience audience, const Grain& grain) {
    if (instances_.empty()) return state.Remove(type, serial_);
    packed_.grain = grain;
    packing.Pack(instances_, audience, packed_);
    return state.Set(packing, packed_, serial_);
  };
  bool changed = record.own && publish(record.own->writer, Packing::Audience::kOwner, {});
  if (!packing.Type().owner_only) {
    changed |=
        publish(record.open.writer, Packing::Audience::kAnyone, GrainOf(record.entity, packing));
  }
  if (changed && !record.fresh) delta_.changed.push_back(slot);
}

Grain Shadow::GrainOf(Entity entity, const Packing& packing) const {
  if (!packing.IsTransform()) return {.exact = !packing.IsRounded()};
  const auto* precision = Enabled<NetworkPrecision>(world_, entity);
  if (precision == nullptr) return {};
  // Four parts that are each off by half a step turn a rotation by up to two steps, in radians.
  constexpr float kStepsPerDegree = std::numbers::pi_v<float> / 180 / 2;
  constexpr float kCoarsest = 0.25F;
  const auto sound = [](float step) { return std::isfinite(step) && step > 0 ? step : 0; };
  return {false, sound(precision->position),
          std::min(kCoarsest, sound(precision->degrees * kStepsPerDegree))};
}

}  // namespace warren::net
