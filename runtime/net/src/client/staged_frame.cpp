#include "client/staged_frame.h"

#include <cmath>
#include <deque>

namespace warren::net {
namespace {

/// Whatever a server's C++ has put in a field must arrive, as it must in a save.
constexpr DecodeOptions kFromServer = {.lenient = true};

class Stager {
 public:
  Stager(const Replicas& replicas, const TypeTable& types, std::size_t max_entities,
         StagedFrame& frame)
      : replicas_(replicas), types_(types), max_entities_(max_entities), frame_(frame) {}

  Fault Stage(std::string_view bytes) {
    Fault fault = Read<wire::Stamp>(bytes, kStamp);
    if (!fault) fault = Read<wire::Removal>(bytes, kRemovals);
    if (!fault) fault = Read<wire::Placement>(bytes, kPlacements);
    if (!fault) fault = OrderPlacements();
    if (!fault) fault = RefuseOrphans();
    if (!fault) fault = Read<wire::Change>(bytes, kChanges);
    if (!fault) fault = Read<wire::Event>(bytes, kEvents);
    return fault;
  }

  Fault Add(const StateUpdate& state) {
    static const Replica kNew;
    const Replica& old = Had(state.entity) ? replicas_.by_id.at(state.entity) : kNew;
    frame_.states.emplace_back(state.entity, state.listed ? state.owned : old.owned);
    for (const Part& part : old.parts) {
      if (state.listed && !std::ranges::binary_search(*state.listed, part.packed.type)) {
        frame_.parts[{state.entity, part.packed.type}].packed.type = part.packed.type;
      }
    }
    for (const PartUpdate& update : state.parts) {
      const TypeIndex type = update.head.type;
      const Packing& packing = *types_.PackingOf(type);
      const Part* before = FindPart(old.parts, type);
      Part& part = frame_.parts[{state.entity, type}];
      Fault fault = update.whole ? Spend(packing, update.head.count) : Fault();
      if (!fault) fault = Resolve(packing, update, before ? &before->packed : nullptr, part.packed);
      if (!fault) fault = packing.Unpack(part.packed, part.values);
      if (fault) return fault;
    }
    return {};
  }

 private:
  /// One record at a time, so that a frame of nonsense is refused before it takes any memory.
  template <class Record>
  Fault Read(std::string_view bytes, Section section) {
    return ForEachRecord(bytes, [&](std::uint32_t number, std::string_view encoded) -> Fault {
      if (number != section) return {};
      Record record;
      if (Fault fault = MalformedUnless(Decode(encoded, record))) return fault;
      return Add(record);
    });
  }

  bool Had(NetworkId id) const { return replicas_.by_id.contains(id); }
  bool WillHave(NetworkId id) const {
    return placed_.contains(id) || (Had(id) && !frame_.removals.contains(id));
  }

  Fault Add(const wire::Stamp& stamp) { return CheckStamp(frame_.stamp = stamp); }

  Fault Add(const wire::Removal& removal) {
    if (removal.entity == kRootId || !Had(removal.entity) ||
        !frame_.removals.insert(removal.entity).second) {
      return Malformed("a frame removes the root, or an entity that is not there");
    }
    return {};
  }

  Fault Add(wire::Placement& placement) {
    const NetworkId id = placement.entity;
    if (id <= kRootId || frame_.removals.contains(id) || placed_.contains(id)) {
      return Malformed("a frame places the root, an entity that it removes, or one twice");
    }
    placed_.emplace(id, &in_wire_order_.emplace_back(std::move(placement)));
    arrivals_ += Had(id) ? 0 : 1;
    if (replicas_.by_id.size() + arrivals_ - frame_.removals.size() <= max_entities_) return {};
    return Departure{LeaveReason::kOversized, "the server has more entities than the " +
                                                  std::to_string(max_entities_) +
                                                  " of max_entities"};
  }

  /// Climbs from each placed entity to one that is known to hang from the root.
  Fault OrderPlacements() {
    std::map<NetworkId, bool> rooted = {{kRootId, true}};
    std::vector<NetworkId> climb;
    for (const wire::Placement& start : in_wire_order_) {
      NetworkId id = start.entity;
      for (; rooted.emplace(id, false).second; id = ParentOf(id)) {
        if (!WillHave(id)) return Malformed("a frame puts an entity under one that is not there");
        climb.push_back(id);
      }
      if (!rooted[id]) return Malformed("a frame puts an entity under itself");
      for (; !climb.empty(); climb.pop_back()) {
        rooted[climb.back()] = true;
        const auto found = placed_.find(climb.back());
        if (found != placed_.end()) frame_.placements.push_back(*found->second);
      }
    }
    return {};
  }

  NetworkId ParentOf(NetworkId id) const {
    const auto found = placed_.find(id);
    return found != placed_.end() ? found->second->parent : replicas_.by_id.at(id).parent;
  }

  Fault RefuseOrphans() const {
    for (const NetworkId parent : frame_.removals) {
      for (auto place = replicas_.places.lower_bound({parent, 0, 0});
           place != replicas_.places.end() && std::get<0>(*place) == parent; ++place) {
        const NetworkId child = std::get<2>(*place);
        if (!placed_.contains(child) && !frame_.removals.contains(child)) {
          return Malformed("a frame removes an entity, but not its child");
        }
      }
    }
    return {};
  }

  Fault Add(const wire::Change& change) {
    if ((!Had(change.entity) && !WillHave(change.entity)) ||
        !changed_.insert(change.entity).second) {
      return Malformed("a frame changes an entity that is not there, or one twice");
    }
    BitReader bits(change.state);
    StateUpdate state = {change.entity};
    const Fault fault = ReadState(bits, types_, state);
    return fault ? fault : Add(state);
  }

  Fault Add(const wire::Event& event) {
    const TypeInfo* type = types_.At(event.type);
    const std::optional<std::uint32_t> targets = TargetsOf(event);
    if (event.type >= types_.Size() || (type != nullptr && type->kind != TypeKind::kEvent) ||
        !targets || (event.entity != 0 && !Had(event.entity) && !placed_.contains(event.entity))) {
      return Malformed("an event has no such type, targets or entity");
    }
    if (type == nullptr) return {};  // This world cannot have a handler for it.
    if (Fault fault = Spend(type->layout.size)) return fault;
    frame_.events.push_back({event.entity, *targets, Value(*type)});
    return ApplyReceived(event.value, frame_.events.back().value, kFromServer);
  }

  /// Two bytes of a frame can stand for a value of any size.
  Fault Spend(const Packing& packing, std::size_t count) {
    return Spend(packing.Type().layout.size + packing.NumberCount() * sizeof(std::int64_t) +
                     packing.PatchCount() * sizeof(std::string),
                 count);
  }
  Fault Spend(std::size_t bytes, std::size_t count = 1) {
    constexpr std::size_t kMaxNewBytes = std::size_t{1} << 30U;
    constexpr std::size_t kValueOverhead = 64;
    new_bytes_ += (bytes + kValueOverhead) * count;
    if (new_bytes_ <= kMaxNewBytes) return {};
    return Departure{LeaveReason::kOversized, "a frame holds more than 1 GiB of new values"};
  }

  const Replicas& replicas_;
  const TypeTable& types_;
  std::size_t max_entities_;
  StagedFrame& frame_;
  std::deque<wire::Placement> in_wire_order_;
  std::map<NetworkId, const wire::Placement*> placed_;
  std::set<NetworkId> changed_;
  std::size_t arrivals_ = 0;
  std::size_t new_bytes_ = 0;
};

}  // namespace

Fault StageFrame(std::string_view bytes, const Replicas& replicas, const TypeTable& types,
                 std::size_t max_entities, StagedFrame& frame) {
  return Stager(replicas, types, max_entities, frame).Stage(bytes);
}

Fault StageValues(const wire::Stamp& stamp, std::span<const StateUpdate> states,
                  const Replicas& replicas, const TypeTable& types, StagedFrame& frame) {
  frame.stamp = stamp;
  Stager stager(replicas, types, 0, frame);
  for (const StateUpdate& state : states) {
    const auto replica = replicas.by_id.find(state.entity);
    if (replica == replicas.by_id.end() || replica->second.serial >= stamp.serial) continue;
    if (Fault fault = stager.Add(state)) return fault;
  }
  return {};
}

Fault CheckStamp(const wire::Stamp& stamp) {
  return std::isfinite(stamp.time) ? Fault() : Malformed("the server's time is not a number");
}

}  // namespace warren::net
