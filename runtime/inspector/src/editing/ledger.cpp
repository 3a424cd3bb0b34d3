#include "editing/ledger.h"

#include <algorithm>

#include "values/instance.h"
#include "warren/introspection.h"
#include "warren/template_changes.h"

namespace warren::inspector {

bool AllEqual(std::span<const Value> a, std::span<const Value> b) {
  return std::ranges::equal(a, b, [](const Value& x, const Value& y) { return Equal(x, y); });
}

Value Authored(ConstView value, ConstView base) {
  Value authored(base);
  CarryChanges(base, value, authored,
               [](const FieldInfo& field) { return !field.state && !field.transient; });
  return authored;
}

void Ledger::Swap(Entity entity, Mark& other) {
  Mark& mark = marks_[entity];
  std::swap(mark, other);
  if (!mark.arranged && !mark.destroyed && mark.intents.empty()) marks_.erase(entity);
  ++revision_;
}

void Ledger::Change(Entity entity, FunctionRef<void(Mark&)> change) {
  const auto found = marks_.find(entity);
  Mark mark = found != marks_.end() ? found->second : Mark();
  if (world_.Exists(entity)) {
    mark.origin = world_.OriginOf(entity);
    mark.parent = world_.Parent(entity);
    mark.parent_origin = world_.OriginOf(mark.parent);
  }
  change(mark);
  Swap(entity, mark);
  log_[FrameCount(world_)].try_emplace(entity, std::move(mark));
}

void Ledger::MarkArranged(Entity entity) {
  Change(entity, [](Mark& mark) { mark.arranged = true; });
}

void Ledger::Clear(Entity entity) {
  Change(entity, [](Mark& mark) { mark = {}; });
}

std::optional<Intent> Ledger::IntentOf(Entity entity, const TypeInfo& type) const {
  const auto mark = marks_.find(entity);
  if (mark == marks_.end() || !mark->second.intents.contains(&type)) return {};
  return mark->second.intents.at(&type);
}

void Ledger::SetIntent(Entity entity, const TypeInfo& type, std::optional<Intent> intent) {
  Change(entity, [&](Mark& mark) {
    mark.intents.erase(&type);
    if (intent && !AllEqual(intent->base, intent->wanted))
      mark.intents.emplace(&type, std::move(*intent));
  });
}

void Ledger::Note(Entity entity, const TypeInfo& type, std::span<const Value> from,
                  std::span<const Value> to, FunctionRef<void(std::vector<Value>&)> amend) {
  if (type.transient) return;
  std::optional<Intent> intent = IntentOf(entity, type);
  if (!intent) {
    const std::vector<Value> base = Instance(world_, entity).TemplateValuesOf(type);
    // What the game has lent it for a while is no template's business.
    if (base.empty() && !to.empty() && world_.RemainingLifetime(entity, type) != kForever) return;
    intent = Intent{base, base};
  }
  std::vector<Value>& wanted = intent->wanted;
  if (wanted.size() != from.size() || to.size() < from.size()) {
    const std::span<const Value> kept = to.size() < from.size() ? to : from;
    wanted.clear();
    for (const Value& value : kept) wanted.push_back(Authored(value, Value(type)));
  }
  for (std::size_t i = 0; i < to.size() && to.size() >= from.size(); ++i) {
    i < from.size() ? CarryChanges(from[i], to[i], wanted[i]) : wanted.push_back(to[i]);
  }
  if (amend) amend(wanted);
  SetIntent(entity, type, std::move(intent));
}

void Ledger::NoteRevival(Entity old_handle, Entity new_handle) {
  revivals_[old_handle] = {new_handle, FrameCount(world_)};
}

Entity Ledger::Current(Entity entity) const {
  while (!world_.Exists(entity)) {
    const auto revival = revivals_.find(entity);
    if (revival == revivals_.end() || revival->second.frame >= position_) break;
    entity = revival->second.entity;
  }
  return entity;
}

void Ledger::Travel(std::uint64_t frame) {
  const auto swap_all = [&](Marks& others) {
    for (auto& [entity, other] : others) Swap(entity, other);
  };
  auto at = log_.lower_bound(position_);
  const auto end = log_.lower_bound(frame);
  while (at != end) swap_all(frame < position_ ? (--at)->second : (at++)->second);
  position_ = frame;
}

void Ledger::Settle(std::uint64_t oldest) {
  log_.erase(log_.begin(), log_.lower_bound(oldest));
  if (position_ == kPresent) return;
  log_.erase(log_.lower_bound(position_), log_.end());
  std::erase_if(revivals_, [&](const auto& each) { return each.second.frame >= position_; });
  position_ = kPresent;
}

}  // namespace warren::inspector
