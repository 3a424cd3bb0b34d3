#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "store/storage.h"

namespace warren::detail {

/// When an index catches up.
enum class Moment : std::uint8_t {
  /// At a sync point or before a system's call, when every write has been made.
  kSettled,
  /// At any other time. The game may yet write through a pointer that it was given earlier, so what
  /// is read now is read again when things have settled.
  kOpen,
};

/// The slots in which a component has come, gone or been written.
class ChangedHolders {
 public:
  ChangedHolders(Storage& storage, const ComponentStore& store)
      : storage_(storage),
        store_(store),
        feed_(storage.GetJournal(), &store, kAnyChange & ~kToggled) {}

  bool HasNews(Moment moment) const {
    return all_ || feed_.HasNews() || (moment == Moment::kSettled && !again_.empty());
  }
  /// The next `Take` has every holder.
  void Restart() { all_ = true; }

  /// Calls `visit(EntityIndex)`, which must not change the store.
  template <class Visit>
  void Take(Moment moment, const Visit& visit) {
    if (moment == Moment::kSettled && !again_.empty()) {
      for (const EntityIndex slot : std::exchange(again_, {})) {
        is_again_.Erase(slot);
        visit(slot);
      }
    }
    const auto take = [&](EntityIndex slot) {
      if (moment == Moment::kOpen && is_again_.Insert(slot)) again_.push_back(slot);
      visit(slot);
    };
    if (std::exchange(all_, false)) {
      storage_.ForEachHolder(store_, [&](EntityIndex slot, void* /*cell*/) { take(slot); });
    } else {
      for (const JournalEntry& entry : feed_.Read()) take(IndexOf(entry.entity));
    }
    feed_.Clear();
  }

  /// The component in a slot, or null. After a restore there may be no such slot.
  void* CellOf(EntityIndex slot) const {
    const Entities& entities = store_.entities;
    return slot < entities.SlotCount() && entities.IsAlive(slot) ? store_.Find(slot) : nullptr;
  }

 private:
  const Storage& storage_;
  const ComponentStore& store_;
  Feed feed_;
  bool all_ = false;
  std::vector<EntityIndex> again_;
  EntityBits is_again_;
};

}  // namespace warren::detail
