#include "links/reference_index.h"

#include <algorithm>
#include <utility>

namespace warren::detail {

ReferenceIndex::ReferenceIndex(Storage& storage, const ComponentStore& component,
                               const FieldInfo* link)
    : store(component),
      field(link),
      entities_(storage.GetEntities()),
      changed_(storage, component) {
  changed_.Restart();
}

void ReferenceIndex::CatchUp(Moment moment) {
  if (!HasNews(moment)) return;
  changed_.Take(moment, [&](EntityIndex slot) { slots_.push_back(slot); });
  Reread();
}

void ReferenceIndex::Restart() {
  records_ = {};
  buckets_ = {};
  awaiting_.clear();
  unborn_.clear();
  dangling.clear();
  changed_.Restart();
}

const HolderList* ReferenceIndex::HoldersAwaiting(Entity name) const {
  const auto found = awaiting_.find(RawBits(name));
  return found != awaiting_.end() ? &found->second : nullptr;
}

void ReferenceIndex::NoteDestroyed(Entity target) {
  const HolderList* holders = HoldersOf(target);
  if (holders == nullptr) return;
  if (CleansUp()) {
    holders->ForEach([&](Holder holder) {
      dangling.push_back(entities_.HandleOf(holder.entity));
      return true;
    });
  }
  // Their records go on naming it, or a long list would be read again for each target that it lost.
  buckets_.Erase(IndexOf(target));
}

void ReferenceIndex::RereadUnborn() {
  slots_.swap(unborn_);
  std::sort(slots_.begin(), slots_.end());
  slots_.erase(std::unique(slots_.begin(), slots_.end()), slots_.end());
  Reread();
}

// Nearly every step waits for memory, so a group of slots goes through each step together.
void ReferenceIndex::Reread() {
  constexpr std::size_t kGroup = 32;
  constexpr std::size_t kKeptSlots = 1U << 16U;
  ++version_;
  for (std::size_t first = 0; first < slots_.size(); first += kGroup) {
    const auto group = std::span(slots_).subspan(first, std::min(kGroup, slots_.size() - first));
    for (const EntityIndex slot : group) {
      records_.PrefetchSlot(slot);
      entities_.PrefetchSlot(slot);
    }
    for (const EntityIndex slot : group) Prefetch(changed_.CellOf(slot));
    for (const EntityIndex slot : group) Compare(slot);
    for (const Edit& edit : edits_) buckets_.PrefetchSlot(IndexOf(Entity::FromBits(edit.key)));
    for (const Edit& edit : edits_) {
      if (const Bucket* bucket = buckets_.Find(IndexOf(Entity::FromBits(edit.key))))
        bucket->holders.PrefetchFirst();
    }
    for (const auto& [holder, key, joins] : edits_) joins ? List(holder, key) : Unlist(holder, key);
    edits_.clear();
  }
  slots_.clear();
  if (slots_.capacity() > kKeptSlots) slots_.shrink_to_fit();
}

void ReferenceIndex::ReadKeys(EntityIndex slot, void* cell) {
  bool any_stale = false;
  bool any_unborn = false;
  const auto note = [&](Entity target, std::size_t instance) {
    if (entities_.Exists(target) || (field == nullptr && IsAwaiting(target))) {
      keys_.push_back({RawBits(target), static_cast<std::uint32_t>(instance)});
    } else if (target) {
      (entities_.IsStale(target) ? any_stale : any_unborn) = true;
    }
  };
  const TypeInfo& type = store.type.Info();
  for (std::size_t i = 0, count = store.type.InstanceCount(cell); i < count; ++i) {
    void* instance = store.type.Instance(cell, i);
    if (field != nullptr) {
      for (const Entity target : TargetsIn(type, instance, *field)) note(target, i);
    } else {
      ForEachReference({type, instance},
                       [&](const FieldInfo& /*field*/, Entity& target) { note(target, 0); });
    }
  }
  if (any_stale && CleansUp()) dangling.push_back(entities_.HandleOf(slot));
  if (any_unborn) unborn_.push_back(slot);
  if (keys_.size() < 2) return;
  std::sort(keys_.begin(), keys_.end());
  keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
}

void ReferenceIndex::Compare(EntityIndex slot) {
  keys_.clear();
  void* cell = changed_.CellOf(slot);
  if (cell != nullptr) ReadKeys(slot, cell);
  const std::uint64_t serial = cell != nullptr ? entities_.SerialOf(slot) : 0;
  const auto join = [&](Key key) {
    edits_.push_back({{serial, slot, key.instance}, key.target, true});
  };

  Record* record = records_.Find(slot);
  auto next = keys_.begin();
  if (record != nullptr) {
    for (const Key old : record->Keys()) {
      while (next != keys_.end() && *next < old) join(*next++);
      if (next != keys_.end() && *next == old && record->serial == serial) {
        ++next;
      } else {
        edits_.push_back({{record->serial, slot, old.instance}, old.target, false});
      }
    }
  }
  std::for_each(next, keys_.end(), join);

  if (keys_.empty()) {
    if (record != nullptr) records_.Erase(slot);
    return;
  }
  if (record == nullptr) record = &records_.At(slot);
  record->serial = serial;
  record->one = keys_.front();
  if (keys_.size() == 1) {
    record->many.reset();
  } else if (record->many) {
    *record->many = keys_;
  } else {
    record->many = std::make_unique<std::vector<Key>>(keys_);
  }
}

void ReferenceIndex::List(Holder holder, std::uint64_t key) {
  const Entity target = Entity::FromBits(key);
  if (IsAwaiting(target)) {
    newly_awaited.push_back(target);
    return awaiting_[key].Insert(holder);
  }
  Bucket* bucket = buckets_.Find(IndexOf(target));
  if (bucket == nullptr || bucket->target != target) {
    if (bucket != nullptr) NoteDestroyed(bucket->target);
    bucket = &buckets_.At(IndexOf(target));
    bucket->target = target;
  }
  bucket->holders.Insert(holder);
}

void ReferenceIndex::Unlist(Holder holder, std::uint64_t key) {
  const Entity target = Entity::FromBits(key);
  if (IsAwaiting(target)) {
    const auto found = awaiting_.find(key);
    found->second.Erase(holder);
    if (found->second.Empty()) awaiting_.erase(found);
    return;
  }
  Bucket* bucket = buckets_.Find(IndexOf(target));
  if (bucket == nullptr || bucket->target != target) return;
  bucket->holders.Erase(holder);
  if (bucket->holders.Empty()) buckets_.Erase(IndexOf(target));
}

}  // namespace warren::detail
