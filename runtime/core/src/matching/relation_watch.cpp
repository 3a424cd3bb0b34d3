#include "matching/relation_watch.h"

#include <algorithm>
#include <utility>

#include "base/random_streams.h"
#include "matching/relations.h"

namespace warren::detail {

RelationWatch::RelationWatch(const Matcher& matcher)
    : matcher_(matcher), entities_(matcher.GetStorage().GetEntities()) {
  feeds_.emplace_back(matcher.GetStorage().GetJournal(), nullptr, RowFeed::Options());
}

void RelationWatch::Add(const Term& term, bool watched) {
  Journal& journal = matcher_.GetStorage().GetJournal();
  Watch& watch = watches_.emplace_back(Watch{&term, watched, nullptr, nullptr});
  watch.feed = &feeds_.emplace_back(journal, term.store, RowFeed::Options{.writes = watched});
  if (term.marker != nullptr) feeds_.emplace_back(journal, term.marker, RowFeed::Options());
  if (term.link == nullptr) return;
  const RowFeed& link = feeds_.emplace_back(journal, &term.link->store, RowFeed::Options());
  if (term.spec.source == Source::kLink) watch.own_link = &link;
}

bool RelationWatch::HasNews() {
  std::uint64_t stamp = matcher_.GetStorage().GetTables().Clock();
  for (const Watch& watch : watches_) {
    if (watch.term->link != nullptr) stamp += watch.term->link->Version();
  }
  return std::exchange(stamp_, stamp) != stamp ||
         std::ranges::any_of(feeds_, [](const RowFeed& feed) {
           return feed.replaced || !feed.touched.Empty() || !feed.switched.Empty();
         });
}

std::uint64_t RelationWatch::DigestOf(EntityIndex entity, bool& written) const {
  const auto has = [&](const RowSet& rows, EntityIndex member) {
    const Location location = entities_.LocationOf(member);
    const RowBits* bits = rows.Find(location.Table());
    return bits != nullptr && bits->Has(location.Row());
  };
  std::uint64_t digest = 0;
  for (const Watch& watch : watches_) {
    const Term& term = *watch.term;
    digest = Scramble(digest + 1);
    ForEachRelated(term, entity, [&](EntityIndex other, const void* cell) {
      digest = Scramble(digest + 1);
      written = written || (watch.own_link != nullptr && (has(watch.own_link->touched, entity) ||
                                                          has(watch.own_link->switched, entity)));
      if (!watch.watched) return false;
      digest += RawBits(entities_.HandleOf(other));
      // A second lookup may have found it on an ancestor of the target.
      while (term.store->Find(other) != cell) other = entities_.ParentOf(other);
      digest = Scramble(digest) + RawBits(entities_.HandleOf(other));
      written = written || has(watch.feed->touched, other);
      return term.spec.role == Role::kMany;
    });
  }
  return digest;
}

template <class Visit>
void RelationWatch::ForEachDigest(const Visit& visit) const {
  matcher_.ForEachMatch([&](const Match& match) {
    for (const Entity handle : std::span(match.table->Handles(), match.table->size)) {
      if (!handle) continue;
      bool written = false;
      const std::uint64_t digest = DigestOf(IndexOf(handle), written);
      visit(IndexOf(handle), digest, written);
    }
  });
}

void RelationWatch::Begin(VisitSet& visits) {
  if (!HasNews()) return;
  ForEachDigest([&](EntityIndex entity, std::uint64_t digest, bool written) {
    if (entity >= digests_.size()) digests_.resize(entities_.SlotCount());
    if (std::exchange(digests_[entity], digest) != digest || written) visits.Add(entity);
  });
  for (RowFeed& feed : feeds_) feed.Clear();
}

std::vector<Entity> RelationWatch::Pending() const {
  std::vector<Entity> pending;
  ForEachDigest([&](EntityIndex entity, std::uint64_t digest, bool written) {
    if (written || entity >= digests_.size() || digests_[entity] != digest)
      pending.push_back(entities_.HandleOf(entity));
  });
  return pending;
}

void RelationWatch::SetPending(std::span<const Entity> pending) {
  digests_.assign(entities_.SlotCount(), 0);
  ForEachDigest([&](EntityIndex entity, std::uint64_t digest, bool /*written*/) {
    digests_[entity] = digest;
  });
  for (const Entity entity : pending) {
    if (entities_.Exists(entity)) digests_[IndexOf(entity)] = 0;
  }
  for (RowFeed& feed : feeds_) feed.Clear();
  stamp_ = 0;
}

void RelationWatch::End() {
  for (const Watch& watch : watches_) {
    if (watch.term->spec.source == Source::kChildren) watch.feed->touched.Clear();
  }
}

void RelationWatch::Capture(Backlog& backlog) const {
  backlog.digests = digests_;
  backlog.feeds.resize(feeds_.size());
  for (std::size_t i = 0; i < feeds_.size(); ++i) feeds_[i].Capture(backlog.feeds[i]);
}

void RelationWatch::Restore(const Backlog& backlog) {
  digests_ = backlog.digests;
  const Tables& tables = matcher_.GetStorage().GetTables();
  for (std::size_t i = 0; i < feeds_.size(); ++i) feeds_[i].Restore(backlog.feeds[i], tables);
}

}  // namespace warren::detail
