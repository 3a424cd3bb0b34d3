#include "capture_references.h"

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_set>

#include "imaging.h"

namespace warren::detail {
namespace {

/// Counts the references that are cut, for one warning about each kind.
class Cuts {
 public:
  void Add(const TypeInfo& owner, const FieldInfo& field) {
    // The `state` of a built-in component is its module's own, which mends it after a load.
    if (owner.transient || field.transient || (owner.built_in && field.state)) return;
    ++counts_[Cat(owner.name, ".", field.name)];
  }
  Status Warnings(std::string_view direction, std::string_view fate) const {
    Status warnings;
    for (const auto& [kind, count] : counts_) {
      warnings.Add(AsWarning(Error(SaveCode::kCutReference, count,
                                   count == 1 ? " reference in " : " references in ", kind, " ",
                                   count == 1 ? "leads " : "lead ", direction, " the subtree, and ",
                                   fate, "; give the target a LastingName to keep that")));
    }
    return warnings;
  }

 private:
  std::map<std::string, std::size_t> counts_;
};

class Carrier {
 public:
  Carrier(const WorldState& world, const WorldImage& image) : world_(world), image_(image) {}

  bool NeedsCopy(View value) {
    bool changes = false;
    ForEachReference(value, [&](const FieldInfo& field, Entity& reference) {
      const Entity carried = Carried(field, reference);
      changes = changes || RawBits(carried) != RawBits(reference);
      if (carried && !image_.whole && Exists(carried) && image_.number_of(carried) == 0)
        cuts.Add(*value.type, field);
    });
    return changes;
  }
  void Carry(View value) const {
    ForEachReference(value, [&](const FieldInfo& field, Entity& reference) {
      reference = Carried(field, reference);
    });
  }

  Cuts cuts;

 private:
  bool Exists(Entity entity) const { return world_.storage.GetEntities().Exists(entity); }
  Entity Carried(const FieldInfo& field, Entity reference) const {
    if (!reference || image_.number_of(reference) != 0) return reference;
    if (const Entity name = world_.lasting.AwaitingNameOf(reference); IsAwaiting(name)) return name;
    // What a whole save leaves out is as good as destroyed.
    const bool lost = image_.whole || !Exists(reference);
    return lost && field.link != LinkRule::kNone ? kLostTarget : reference;
  }

  const WorldState& world_;
  const WorldImage& image_;
};

}  // namespace

Status CarryReferences(const WorldState& world, WorldImage& image) {
  Carrier carrier(world, image);
  const auto copies = std::make_shared<std::deque<Value>>();
  for (ImageColumn& column : image.columns) {
    if (!HasReferences(*column.type)) continue;
    for (ImageCell& cell : column.cells) {
      if (!carrier.NeedsCopy({*column.type, cell.value})) continue;
      Value& copy = copies->emplace_back(ConstView(*column.type, cell.value));
      carrier.Carry(copy);
      cell.value = copy.Data();
    }
  }
  image.memory = copies;
  for (ImageEvent& event : image.events) {
    if (event.value && event.stage != EventStage::kNote && carrier.NeedsCopy(*event.value))
      carrier.Carry(*event.value);
  }
  return carrier.cuts.Warnings("out of", "will be null after loading");
}

void WatchLinkedNames(WorldState& world, EntityIndex top) {
  const Entities& entities = world.storage.GetEntities();
  for (const ReferenceIndex& link : world.links.All()) {
    const ComponentType& type = link.store.type;
    for (EntityIndex each = top; each != 0 && link.CleansUp(); each = entities.Next(each, top)) {
      void* cell = link.store.Find(each);
      for (std::size_t i = 0; cell != nullptr && i < type.InstanceCount(cell); ++i) {
        for (const Entity target : TargetsIn(type.Info(), type.Instance(cell, i), *link.field)) {
          const Entity name = target ? world.lasting.AwaitingNameOf(target) : target;
          if (IsAwaiting(name)) world.lasting.fates.try_emplace(RawBits(name), kNever);
        }
      }
    }
  }
}

void RestoreStaleLinks(View value, const LastingNames* names, double time) {
  ForEachReference(value, [&](const FieldInfo& field, Entity& reference) {
    if (RawBits(reference) == RawBits(kLostTarget)) {
      reference = field.link != LinkRule::kNone ? kNeverAlive : Entity();
    } else if (names != nullptr && field.link > LinkRule::kKeep &&
               names->HasDiedSince(reference, time)) {
      reference = kNeverAlive;
    }
  });
}

Status WarnOfReferrers(WorldState& world, EntityIndex top) {
  const Entities& entities = world.storage.GetEntities();
  std::unordered_set<EntityIndex> members;
  for (EntityIndex each = top; each != 0; each = entities.Next(each, top)) members.insert(each);
  const auto is_cut = [&](Entity target) {
    return entities.Exists(target) && members.contains(IndexOf(target)) &&
           !IsAwaiting(world.lasting.AwaitingNameOf(target));
  };
  std::set<std::pair<ComponentId, EntityIndex>> holders;
  for (const EntityIndex member : members) {
    if (!is_cut(entities.HandleOf(member))) continue;
    world.lasting.ForEachReferrer(entities.HandleOf(member),
                                  [&](EntityIndex holder, const ComponentStore& store) {
                                    if (!members.contains(holder))
                                      holders.emplace(store.id, holder);
                                  });
  }
  Cuts cuts;
  for (const auto& [id, holder] : holders) {
    const ComponentStore& store = world.storage.Components()[id];
    const TypeInfo& type = store.type.Info();
    void* cell = store.Find(holder);
    for (std::size_t i = 0; i < store.type.InstanceCount(cell); ++i) {
      ForEachReference({type, store.type.Instance(cell, i)},
                       [&](const FieldInfo& field, Entity& target) {
                         if (is_cut(target)) cuts.Add(type, field);
                       });
    }
  }
  return cuts.Warnings("into", "will not follow it back");
}

}  // namespace warren::detail
