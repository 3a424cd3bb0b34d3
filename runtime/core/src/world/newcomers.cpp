#include <algorithm>
#include <deque>

#include "warren/follower.h"
#include "world/world_state.h"

namespace warren {

struct detail::NewcomersState {
  bool HasAll(EntityIndex entity) const {
    return std::ranges::all_of(
        feeds, [&](const RowFeed& feed) { return feed.store->FindVisible(entity) != nullptr; });
  }
  /// Whether the table's rows may have them all, and whether they must.
  std::pair<bool, bool> Suits(const Table& table) const {
    bool must = true;
    for (const RowFeed& feed : feeds) {
      if (!feed.store->sparse && feed.store->EnabledColumnIn(table.id) == nullptr) return {};
      must = must && !feed.store->sparse && !feed.store->AnyHidden();
    }
    return {true, must};
  }
  void Gather(const Storage& storage);

  std::weak_ptr<Context*> context;
  std::deque<RowFeed> feeds;
  RowSet rows;
  std::vector<const RowBits*> sorted;
};

void detail::NewcomersState::Gather(const Storage& storage) {
  if (feeds.front().replaced) {
    for (const Table* table : storage.GetTables().Occupied()) {
      if (!Suits(*table).first) continue;
      RowBits& bits = rows.In(*table);
      bits.Set(0, table->size);
      for (const std::uint32_t hole : table->holes) bits.Reset(hole);
    }
  }
  for (RowFeed& feed : feeds) {
    for (const RowSet* news : {&feed.touched, &feed.switched}) {
      for (const RowBits* bits : news->Parts()) {
        if (Suits(*bits->table).first) rows.In(*bits->table).Merge(*bits);
      }
    }
    feed.Clear();
  }
}

Result<Newcomers> Newcomers::Create(World& world, const std::vector<const TypeInfo*>& components) {
  detail::WorldState& own = detail::WorldState::Of(world);
  if (own.context.CurrentActivity() == detail::Activity::kSystem)
    return own.context.Refuse("Newcomers::Create");
  auto state = std::make_unique<detail::NewcomersState>();
  state->context = own.context.Weak();
  const auto follow = [&](const TypeInfo& type) {
    state->feeds.emplace_back(own.storage.GetJournal(), own.storage.Find(type.id),
                              detail::RowFeed::Options{.births = state->feeds.empty()});
  };
  for (const TypeInfo* type : components) {
    const Status known = own.context.CheckType(*type, TypeKind::kComponent);
    if (!known) return own.context.Fail(known);
    follow(*type);
  }
  if (components.empty()) follow(TypeOf<EntityID>());
  return Newcomers(std::move(state));
}

Newcomers::Newcomers(std::unique_ptr<detail::NewcomersState> state) : state_(std::move(state)) {}
Newcomers::Newcomers(Newcomers&& other) noexcept = default;
Newcomers& Newcomers::operator=(Newcomers&& other) noexcept = default;
Newcomers::~Newcomers() = default;

void Newcomers::Skip() {
  for (detail::RowFeed& feed : state_->feeds) feed.Clear();
}

void Newcomers::Take(std::vector<Entity>& entities) {
  detail::NewcomersState& state = *state_;
  const bool any_news = std::ranges::any_of(state.feeds, [](const detail::RowFeed& feed) {
    return feed.replaced || !feed.touched.Empty() || !feed.switched.Empty();
  });
  const std::shared_ptr<detail::Context*> context = any_news ? state.context.lock() : nullptr;
  if (!context) return;
  if ((*context)->CurrentActivity() == detail::Activity::kSystem) {
    (*context)->Refuse("Newcomers::Take");
    return;
  }
  state.Gather(detail::WorldState::Of((*context)->api).storage);
  state.rows.ListInOrder(state.sorted);
  std::size_t most = entities.size();
  for (const detail::RowBits* bits : state.sorted) most += bits->Count();
  if (most > entities.capacity()) entities.reserve(std::max(most, 2 * entities.size()));
  for (const detail::RowBits* bits : state.sorted) {
    const detail::Table& table = *bits->table;
    if (!state.Suits(table).second) {
      bits->ForEachEntity([&](Entity entity) {
        if (state.HasAll(detail::IndexOf(entity))) entities.push_back(entity);
      });
      continue;
    }
    for (std::size_t end = 0, begin = bits->Find(0, table.size, true); begin != table.size;
         begin = bits->Find(end, table.size, true)) {
      end = bits->Find(begin, table.size, false);
      entities.insert(entities.end(), table.Handles() + begin, table.Handles() + end);
    }
  }
  state.rows.Clear();
}

}  // namespace warren
