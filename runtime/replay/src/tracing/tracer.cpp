#include "tracing/tracer.h"

namespace warren::replay {

void Tracer::Follow(const detail::ComponentStore* store) {
  feeds_.emplace_back(world_.storage.GetJournal(), store, detail::kAnyChange);
}

void Tracer::Flush(bool interrupted) {
  for (detail::Feed& feed : feeds_) {
    if (!feed.HasNews()) continue;
    const std::span<const detail::JournalEntry> entries = feed.Read();
    touched_.assign(entries.begin(), entries.end());
    feed.Clear();
    for (const detail::JournalEntry& entry : touched_) {
      OnTouched(entry.entity, feed.Store());
      if (interrupted) open_.back().borrowed.emplace(entry.entity.Bits(), feed.Store());
    }
  }
}

// The journal learns of concurrent work afterwards, in another zone of the same system.

void Tracer::OnZoneBegin(const Zone& zone) {
  if (zone.concurrent) return;
  Flush(!open_.empty());
  open_.push_back({zone});
}

void Tracer::OnZoneEnd(const Zone& zone) {
  if (zone.concurrent || open_.empty()) return;
  Flush();
  // The journal does not hear what a hook writes to a component that is new.
  for (const detail::Feed& feed : feeds_) {
    if (zone.kind != Zone::Kind::kHook) break;
    if (feed.Store() != nullptr && &feed.Store()->type.Info() == zone.type)
      OnTouched(zone.entity, feed.Store());
  }
  for (const auto& [entity, store] : open_.back().borrowed)
    OnTouched(Entity::FromBits(entity), store);
  open_.pop_back();
}

}  // namespace warren::replay
