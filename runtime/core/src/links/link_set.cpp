#include "links/link_set.h"

namespace warren::detail {

LinkSet::LinkSet(Storage& storage) : storage_(storage) {
  for (ComponentId id = kFirstSchemaComponent; id < storage.Components().Count(); ++id) {
    const ComponentStore& store = storage.Components()[id];
    for (const FieldInfo& field : store.type.Info().fields) {
      if (field.link != LinkRule::kNone) indexes_.emplace_back(storage, store, &field);
    }
  }
}

ReferenceIndex* LinkSet::Find(TypeId component, std::uint32_t field) {
  const auto found = std::ranges::find_if(indexes_, [&](const ReferenceIndex& index) {
    return index.store.type.Info().id == component && index.field->number == field;
  });
  return found != indexes_.end() ? &*found : nullptr;
}

void LinkSet::FollowDestruction(const ReferenceIndex& index) {
  if (!destroyed_ && index.CleansUp() && !index.Empty())
    destroyed_.emplace(storage_.GetJournal(), nullptr, kRemoved);
}

bool LinkSet::FindDangling() {
  bool any = false;
  for (ReferenceIndex& index : indexes_) {
    index.CatchUp(Moment::kSettled);
    if (index.HasUnborn()) index.RereadUnborn();
    if (destroyed_ && index.CleansUp() && !index.Empty()) {
      for (const JournalEntry& entry : destroyed_->Read()) index.NoteDestroyed(entry.entity);
    }
    FollowDestruction(index);
    any = any || !index.dangling.empty();
  }
  if (destroyed_) destroyed_->Clear();
  return any;
}

void LinkSet::Restart() {
  for (ReferenceIndex& index : indexes_) index.Restart();
  destroyed_.reset();
}

void LinkSet::Tidy() {
  const auto needs_it = [](const ReferenceIndex& index) {
    return index.CleansUp() && !index.Empty();
  };
  if (destroyed_ && std::ranges::none_of(indexes_, needs_it)) destroyed_.reset();
}

}  // namespace warren::detail
