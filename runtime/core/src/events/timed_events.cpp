#include "events/timed_events.h"

#include <algorithm>
#include <utility>

namespace warren::detail {

bool IsOrExtends(const TypeInfo& type, const TypeInfo& base) {
  const TypeInfo* ancestor = &type;
  while (ancestor != nullptr && ancestor->id != base.id) ancestor = ancestor->base;
  return ancestor != nullptr;
}

void DelayedEvents::Tidy(const Entities& entities) {
  constexpr std::size_t kFew = 256;
  if (events_.size() <= 2 * kept_ + kFew) return;
  std::erase_if(events_, [&](const auto& entry) {
    const DelayedEvent& waiting = entry.second;
    // A handle that a command has reserved is not stale, though its entity does not exist yet.
    return waiting.targets != kEveryone && entities.IsStale(waiting.target);
  });
  kept_ = events_.size();
}

LingeringEvents::Index& LingeringEvents::IndexFor(const TypeInfo& type) {
  for (Index& index : indexes_) {
    if (index.type->id == type.id) return index;
  }
  stale_ = true;
  return indexes_.emplace_back(Index{&type});
}

void LingeringEvents::Add(Record record) {
  records_.push_back(std::move(record));
  stale_ = true;
}

void LingeringEvents::Expire(double time) {
  for (Record& record : records_) {
    // One living receiver is enough to keep it, so the rest need no look.
    std::vector<Entity>& receivers = record.receivers;
    while (!receivers.empty() && !entities_.Exists(receivers.back())) receivers.pop_back();
  }
  const auto expired = [&](const Record& record) {
    return record.expiry <= time || (!record.broadcast && record.receivers.empty());
  };
  if (std::erase_if(records_, expired) != 0) Rebuild();
}

void LingeringEvents::Rebuild() {
  for (Index& index : indexes_) {
    index.broadcast.clear();
    index.receivers.clear();
    index.targeted.clear();
    sorted_.clear();
    for (std::size_t i = 0; i < records_.size(); ++i) {
      const Record& record = records_[i];
      if (!IsOrExtends(record.event.Type(), *index.type)) continue;
      if (record.broadcast) index.broadcast.push_back(record.event.Data());
      for (const Entity receiver : record.receivers) sorted_.emplace_back(receiver.Bits(), i);
    }
    std::sort(sorted_.begin(), sorted_.end());
    for (const auto& [receiver, record] : sorted_) {
      index.receivers.push_back(receiver);
      index.targeted.push_back(records_[record].event.Data());
    }
  }
  stale_ = false;
}

LingeringSpans FindLingering(const void* index, Entity entity) {
  const auto& events = *static_cast<const LingeringEvents::Index*>(index);
  const auto [first, last] =
      std::equal_range(events.receivers.begin(), events.receivers.end(), entity.Bits());
  return {events.broadcast, std::span(events.targeted)
                                .subspan(static_cast<std::size_t>(first - events.receivers.begin()),
                                         static_cast<std::size_t>(last - first))};
}

}  // namespace warren::detail
