#include "client/staged_frame.h"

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
    Fault fault = Read<wire::Removal>(bytes, kRemovals);
    if (!fault) fault = Read<wire::Placement>(bytes, kPlacements);
    if (!fault) fault = OrderPlacements();
    if (!fault) fault = RefuseOrphans();
    if (!fault) fault = Read<wire::Change>(bytes, kChanges);
    if (!fault) fault = Read<wire::Event>(bytes, kEvents);
    return fault;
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
    const TypeInfo* type = types_.At(change.type);
    if (type == nullptr || !type->replicate || !WillHave(change.entity)) {
      return Malformed("a frame changes no replicated component, or an entity that is not there");
    }
    const auto [entry, added] =
        frame_.parts.try_emplace({change.entity, change.type}, Part{change.type, change.disabled});
    if (!added || (change.values.size() > 1 && !type->multi)) {
      return Malformed("a frame has " + std::string(type->full_name) + " twice on one entity");
    }
    const Part* old = Had(change.entity)
                          ? FindPart(replicas_.by_id.at(change.entity).parts, change.type)
                          : nullptr;
    std::vector<Value>& values = entry->second.values;
    for (const std::string& patch : change.values) {
      const bool edits = old != nullptr && values.size() < old->values.size();
      if (Fault fault = edits ? Fault() : Spend(*type)) return fault;
      values.push_back(edits ? old->values[values.size()] : Value(*type));
      if (Fault fault = ApplyReceived(patch, values.back(), kFromServer)) return fault;
    }
    return {};
  }

  Fault Add(const wire::Event& event) {
    const TypeInfo* type = types_.At(event.type);
    const std::optional<std::uint32_t> targets = TargetsOf(event);
    if (event.type >= types_.Size() || (type != nullptr && type->replicate) || !targets ||
        (event.entity != 0 && !Had(event.entity) && !placed_.contains(event.entity))) {
      return Malformed("an event has no such type, targets or entity");
    }
    if (type == nullptr) return {};  // This world cannot have a handler for it.
    if (Fault fault = Spend(*type)) return fault;
    frame_.events.push_back({event.entity, *targets, Value(*type)});
    return ApplyReceived(event.value, frame_.events.back().value, kFromServer);
  }

  /// Two bytes of a frame can stand for a value of any size.
  Fault Spend(const TypeInfo& type) {
    constexpr std::size_t kMaxNewBytes = std::size_t{1} << 30U;
    constexpr std::size_t kValueOverhead = 64;
    new_bytes_ += type.layout.size + kValueOverhead;
    if (new_bytes_ <= kMaxNewBytes) return {};
    return Departure{LeaveReason::kOversized, "a frame holds more than 1 GiB of new values"};
  }

  const Replicas& replicas_;
  const TypeTable& types_;
  std::size_t max_entities_;
  StagedFrame& frame_;
  std::deque<wire::Placement> in_wire_order_;
  std::map<NetworkId, const wire::Placement*> placed_;
  std::size_t arrivals_ = 0;
  std::size_t new_bytes_ = 0;
};

}  // namespace

Fault StageFrame(std::string_view bytes, const Replicas& replicas, const TypeTable& types,
                 std::size_t max_entities, StagedFrame& frame) {
  return Stager(replicas, types, max_entities, frame).Stage(bytes);
}

}  // namespace warren::net
