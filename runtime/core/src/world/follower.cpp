#include "warren/follower.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "world/world_state.h"

namespace warren {

struct detail::FollowerState {
  std::weak_ptr<Context*> context;
  std::optional<Feed> tree;
  std::deque<Feed> components;
  Changes changes;
};

namespace {

/// Empties it, and frees it if it has become far too large.
template <class T>
void Reuse(std::vector<T>& list) {
  constexpr std::size_t kFew = 4096;
  if (list.capacity() > 4 * list.size() + kFew) list = std::vector<T>();
  list.clear();
}

}  // namespace

Result<Follower> Follower::Create(World& world, const FollowOptions& options) {
  detail::WorldState& own = detail::WorldState::Of(world);
  if (own.context.CurrentActivity() == detail::Activity::kSystem)
    return own.context.Refuse("Follower::Create");
  auto state = std::make_unique<detail::FollowerState>();
  state->context = own.context.Weak();
  if (options.tree) state->tree.emplace(own.storage.GetJournal(), nullptr, detail::kAnyChange);
  const detail::ChangeKinds kinds =
      options.writes ? detail::kAnyChange : detail::kAdded | detail::kRemoved | detail::kToggled;
  for (const TypeInfo* type : options.components) {
    const Status known = own.context.CheckType(*type, TypeKind::kComponent);
    if (!known) return own.context.Fail(known);
    const detail::ComponentStore* store = own.storage.Find(type->id);
    if (std::none_of(state->components.begin(), state->components.end(),
                     [&](const detail::Feed& feed) { return feed.Store() == store; })) {
      state->components.emplace_back(own.storage.GetJournal(), store, kinds);
    }
  }
  return Follower(std::move(state));
}

Follower::Follower(std::unique_ptr<detail::FollowerState> state) : state_(std::move(state)) {}
Follower::Follower(Follower&& other) noexcept = default;
Follower& Follower::operator=(Follower&& other) noexcept = default;
Follower::~Follower() = default;

const Changes& Follower::Take() {
  Changes& changes = state_->changes;
  Reuse(changes.destroyed);
  Reuse(changes.created);
  Reuse(changes.moved);
  Reuse(changes.components);
  const std::shared_ptr<detail::Context*> context = state_->context.lock();
  if (!context) return changes;
  if ((*context)->CurrentActivity() == detail::Activity::kSystem) {
    (*context)->Refuse("Follower::Take");
    return changes;
  }
  if (state_->tree && state_->tree->HasNews()) {
    for (const auto& [entity, kinds] : state_->tree->Read()) {
      if ((kinds & detail::kRemoved) != 0) changes.destroyed.push_back(entity);
      if ((kinds & detail::kAdded) != 0) changes.created.push_back(entity);
      if (kinds == detail::kMoved) changes.moved.push_back(entity);
    }
    state_->tree->Clear();
  }
  for (detail::Feed& feed : state_->components) {
    if (!feed.HasNews()) continue;
    const TypeInfo* type = &feed.Store()->type.Info();
    for (const auto& [entity, kinds] : feed.Read()) {
      changes.components.push_back({entity, type, (kinds & detail::kAdded) != 0,
                                    (kinds & detail::kRemoved) != 0,
                                    (kinds & detail::kToggled) != 0,
                                    (kinds & (detail::kWritten | detail::kRecounted)) != 0});
    }
    feed.Clear();
  }
  return changes;
}

}  // namespace warren
