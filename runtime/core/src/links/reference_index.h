#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "links/changed_holders.h"
#include "links/holder_list.h"
#include "links/slot_map.h"
#include "warren/detail/awaited.h"
#include "warren/fields.h"

namespace warren::detail {

/// The handles in one link field of one instance.
inline std::span<Entity> TargetsIn(const TypeInfo& type, void* instance, const FieldInfo& field) {
  if (field.shape == FieldShape::kSingle || field.shape == FieldShape::kOptional)
    return {reinterpret_cast<Entity*>(static_cast<std::byte*>(instance) + field.layout.offset), 1};
  const std::size_t count = CountValues({type, instance}, field);
  if (count == 0) return {};
  return {static_cast<Entity*>(MutableElement({type, instance}, field, 0)), count};
}

/// Says who refers to an entity: through one link field, or through any reference of a component.
/// Disabled components count. It is worked out from the values alone, so no save or checkpoint
/// holds it. Any thread may read it while the world's own does not change it.
class ReferenceIndex {
 public:
  /// With no `link`, it has every reference, and those that await a lasting name too.
  ReferenceIndex(Storage& storage, const ComponentStore& component, const FieldInfo* link);

  bool Empty() const { return records_.Empty(); }
  /// Whether the loss of a target calls for anything.
  bool CleansUp() const { return field != nullptr && field->link != LinkRule::kKeep; }
  /// Rises whenever a reference may have changed.
  std::uint64_t Version() const { return version_; }

  bool HasNews(Moment moment) const { return changed_.HasNews(moment); }
  void CatchUp(Moment moment);
  /// Forgets everything, for a world whose handles have come back or gone without notice.
  void Restart();

  /// Null when there are none.
  const HolderList* HoldersOf(Entity target) const {
    if (IsAwaiting(target)) return HoldersAwaiting(target);
    const Bucket* bucket = buckets_.Find(IndexOf(target));
    return bucket != nullptr && RawBits(bucket->target) == RawBits(target) ? &bucket->holders
                                                                           : nullptr;
  }

  /// For a reader that is about to ask for the targets in the slots after this one.
  void PrefetchAfter(EntityIndex slot) const {
    buckets_.PrefetchSlot(slot + 4);
    if (const Bucket* bucket = buckets_.Find(slot + 2)) bucket->holders.PrefetchFirst();
  }

  /// Moves the holders of links to it into `dangling`.
  void NoteDestroyed(Entity target);
  /// Whether it has met a handle that a command has reserved, and which is to be read again.
  bool HasUnborn() const { return !unborn_.empty(); }
  void RereadUnborn();

  const ComponentStore& store;
  const FieldInfo* const field;
  /// Entities that may hold a stale link, if it `CleansUp`. Some are there twice, or are gone.
  std::vector<Entity> dangling;
  /// References to the lasting names that some holder has begun to await.
  std::vector<Entity> newly_awaited;

 private:
  struct Bucket {
    Entity target;
    HolderList holders;
  };
  struct Key {
    friend bool operator==(Key a, Key b) = default;
    friend bool operator<(Key a, Key b) {
      return a.target != b.target ? a.target < b.target : a.instance < b.instance;
    }

    /// As `RawBits` has it.
    std::uint64_t target = 0;
    std::uint32_t instance = 0;
  };
  /// Where one entity is listed, ascending.
  struct Record {
    std::span<const Key> Keys() const { return many ? *many : std::span(&one, 1); }

    std::uint64_t serial = 0;
    Key one;
    std::unique_ptr<std::vector<Key>> many;
  };

  /// A holder that joins or leaves the list of one target.
  struct Edit {
    Holder holder;
    std::uint64_t key;
    bool joins;
  };

  const HolderList* HoldersAwaiting(Entity name) const;
  void ReadKeys(EntityIndex slot, void* cell);
  /// Reads the slots in `slots_`, and empties it.
  void Reread();
  /// Brings a slot's record up to date, and adds to `edits_`.
  void Compare(EntityIndex slot);
  void List(Holder holder, std::uint64_t key);
  void Unlist(Holder holder, std::uint64_t key);

  const Entities& entities_;
  ChangedHolders changed_;
  SlotMap<Record> records_;
  SlotMap<Bucket> buckets_;
  std::unordered_map<std::uint64_t, HolderList> awaiting_;
  std::vector<EntityIndex> unborn_;
  /// These three are kept between uses, so that those allocate nothing.
  std::vector<EntityIndex> slots_;
  std::vector<Edit> edits_;
  std::vector<Key> keys_;
  std::uint64_t version_ = 0;
};

}  // namespace warren::detail
