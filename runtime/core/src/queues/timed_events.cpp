#include "queues/timed_events.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace warren::detail {
namespace {

template <class T, class Less = std::less<>>
void SortDistinct(std::vector<T>& list, Less less = {}) {
  std::sort(list.begin(), list.end(), less);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace

bool IsOrExtends(const TypeInfo& type, const TypeInfo& base) {
  const TypeInfo* ancestor = &type;
  while (ancestor != nullptr && ancestor->id != base.id) ancestor = ancestor->base;
  return ancestor != nullptr;
}

void DelayedEvents::Add(double due, DelayedEvent event) {
  const Key key = {due, ++added_};
  by_target_.emplace(event.target.Bits(), key);
  events_.emplace(key, std::move(event));
}

DelayedEvent DelayedEvents::TakeFirst() {
  auto first = events_.extract(events_.begin());
  by_target_.erase({first.mapped().target.Bits(), first.key()});
  return std::move(first.mapped());
}

void DelayedEvents::Tidy(const Storage& storage) {
  if (!sweeps_.IsDue(events_.size(), storage.DestroyedCount())) return;
  const Entities& entities = storage.GetEntities();
  std::erase_if(events_, [&](const auto& entry) {
    const DelayedEvent& waiting = entry.second;
    // A handle that a command has reserved is not stale, though its entity does not exist yet.
    if (waiting.targets == kEveryone || !entities.IsStale(waiting.target)) return false;
    by_target_.erase({waiting.target.Bits(), entry.first});
    return true;
  });
  sweeps_.NoteSweep(events_.size(), storage.DestroyedCount());
}

void DelayedEvents::ForEach(Visit visit) const {
  for (const auto& [key, waiting] : events_) visit(key.first, waiting);
}

void DelayedEvents::ForEachTo(std::span<const Entity> targets, Visit visit) const {
  constexpr Key kEarliest = {-std::numeric_limits<double>::infinity(), 0};
  std::vector<Key> keys;
  for (const Entity target : targets) {
    for (auto entry = by_target_.lower_bound({target.Bits(), kEarliest});
         entry != by_target_.end() && entry->first == target.Bits(); ++entry) {
      keys.push_back(entry->second);
    }
  }
  SortDistinct(keys);
  for (const Key& key : keys) visit(key.first, events_.at(key));
}

const LingeringEvents::Index& LingeringEvents::IndexFor(const TypeInfo& type) {
  for (const Index& index : indexes_) {
    if (index.type->id == type.id) return index;
  }
  Index& index = indexes_.emplace_back(Index{&type});
  for (auto kept = records_.begin(); kept != records_.upper_bound(indexed_); ++kept) {
    AddTo(index, kept->second.record, storage_.GetEntities());
  }
  return index;
}

void LingeringEvents::Add(Record record) {
  const Entities& entities = storage_.GetEntities();
  std::erase_if(record.receivers, [&](Entity receiver) { return !entities.Exists(receiver); });
  if (record.receivers.empty() && !record.broadcast) return;
  if (!record.receivers.empty() && !destroyed_)
    destroyed_.emplace(storage_.GetJournal(), nullptr, kRemoved);
  const std::uint64_t number = ++added_;
  for (const Entity receiver : record.receivers) by_receiver_[receiver].push_back(number);
  by_expiry_.emplace(record.expiry, number);
  const std::size_t living = record.receivers.size();
  const auto kept = records_.emplace_hint(records_.end(), number, Kept{std::move(record), living});
  by_value_[kept->second.record.event.Data()] = number;
}

void LingeringEvents::AddTo(Index& index, const Record& record, const Entities& entities) {
  if (!IsOrExtends(record.event.Type(), *index.type)) return;
  if (record.broadcast) index.broadcast.push_back(record.event.Data());
  for (const Entity receiver : record.receivers) {
    if (entities.Exists(receiver)) index.targeted[receiver].push_back(record.event.Data());
  }
}

void LingeringEvents::IndexNewest() {
  for (auto kept = records_.upper_bound(indexed_); kept != records_.end(); ++kept) {
    for (Index& index : indexes_) AddTo(index, kept->second.record, storage_.GetEntities());
  }
  indexed_ = added_;
}

void LingeringEvents::Expire(double time) {
  if (destroyed_ && destroyed_->HasNews()) {
    for (const JournalEntry& entry : destroyed_->Read()) ForgetReceiver(entry.entity);
    destroyed_->Clear();
  }
  for (auto next = by_expiry_.begin(); next != by_expiry_.end() && next->first <= time; ++next) {
    End(next->second);
  }
  if (!ended_.empty()) EraseEnded();
}

void LingeringEvents::EndEarly(std::vector<Ending>& endings, double time) {
  for (const auto& [event, at_once] : std::exchange(endings, {})) {
    const auto found = by_value_.find(event);
    if (found == by_value_.end()) continue;  // Another task has ignored it.
    const std::uint64_t number = found->second;
    double& expiry = records_.at(number).record.expiry;
    by_expiry_.erase({expiry, number});
    expiry = std::min(expiry, time);
    by_expiry_.emplace(expiry, number);
    if (at_once) End(number);
  }
  if (!ended_.empty()) EraseEnded();
}

void LingeringEvents::ForgetReceiver(Entity receiver) {
  const auto reached = by_receiver_.extract(receiver);
  if (!reached) return;
  for (Index& index : indexes_) index.targeted.erase(receiver);
  for (const std::uint64_t number : reached.mapped()) {
    Kept& kept = records_.at(number);
    if (--kept.living == 0 && !kept.record.broadcast) End(number);
  }
}

void LingeringEvents::End(std::uint64_t number) {
  if (!std::exchange(records_.at(number).ended, true)) ended_.push_back(number);
}

// Each list is gone through once, however many of its events have ended.
void LingeringEvents::EraseEnded() {
  std::vector<const void*> values;
  std::vector<Entity> receivers;
  bool any_broadcast = false;
  for (const std::uint64_t number : ended_) {
    const Record& record = records_.at(number).record;
    values.push_back(record.event.Data());
    by_value_.erase(values.back());
    receivers.insert(receivers.end(), record.receivers.begin(), record.receivers.end());
    any_broadcast = any_broadcast || record.broadcast;
  }
  SortDistinct(ended_);
  SortDistinct(values);
  SortDistinct(receivers, [](Entity a, Entity b) { return a.Bits() < b.Bits(); });
  const auto erase = [](auto& list, const auto& ended) {
    std::erase_if(list, [&](const auto& each) {
      return std::binary_search(ended.begin(), ended.end(), each, std::less<>());
    });
  };
  const auto erase_for_receivers = [&](auto& lists, const auto& ended) {
    for (const Entity receiver : receivers) {
      const auto found = lists.find(receiver);
      if (found == lists.end()) continue;
      erase(found->second, ended);
      if (found->second.empty()) lists.erase(found);
    }
  };
  erase_for_receivers(by_receiver_, ended_);
  for (Index& index : indexes_) {
    if (any_broadcast) erase(index.broadcast, values);
    erase_for_receivers(index.targeted, values);
  }
  for (const std::uint64_t number : std::exchange(ended_, {})) {
    by_expiry_.erase({records_.extract(number).mapped().record.expiry, number});
  }
  if (records_.empty()) Clear();
}

void LingeringEvents::Clear() {
  records_.clear();
  by_expiry_.clear();
  by_receiver_ = decltype(by_receiver_)();
  by_value_ = decltype(by_value_)();
  destroyed_.reset();
  for (Index& index : indexes_) index = {index.type};
}

void LingeringEvents::ForEach(Visit visit) const {
  for (const auto& [number, kept] : records_) visit(kept.record);
}

void LingeringEvents::ForEachTo(std::span<const Entity> receivers, Visit visit) const {
  std::map<std::uint64_t, std::vector<Entity>> reached;
  for (const Entity receiver : receivers) {
    const auto found = by_receiver_.find(receiver);
    if (found == by_receiver_.end()) continue;
    for (const std::uint64_t number : found->second) reached[number].push_back(receiver);
  }
  for (auto& [number, some] : reached) {
    const Record& record = records_.at(number).record;
    visit({record.expiry, record.broadcast, std::move(some), record.event});
  }
}

LingeringSpans FindLingering(const void* index, Entity entity) {
  const auto& events = *static_cast<const LingeringEvents::Index*>(index);
  const auto found = events.targeted.empty() ? events.targeted.end() : events.targeted.find(entity);
  if (found == events.targeted.end()) return {events.broadcast};
  return {events.broadcast, found->second};
}

}  // namespace warren::detail
