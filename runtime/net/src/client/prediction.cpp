#include "client/prediction.h"

#include <algorithm>

namespace warren::net {

std::vector<Value>& Prediction::History::From(std::uint64_t tick) {
  while (changes.size() > 1 && changes[1].first <= tick) changes.pop_front();
  return changes.front().second;
}

bool Prediction::Holds(Entity entity, const TypeInfo& type, std::span<const Value> values) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const ConstView present = world_.Get(entity, type, i);
    if (present.data == nullptr || !Equal(present, values[i])) return false;
  }
  return world_.Get(entity, type, values.size()).data == nullptr;
}

void Prediction::Remember(std::uint64_t tick) {
  std::vector<Value> storage;
  for (auto& [id, predicted] : predicted_) {
    const auto replica = mirror_.State().by_id.find(id);
    if (replica == mirror_.State().by_id.end() || !replica->second.owned) continue;
    // What an exclusive system writes is known only from what it changes.
    for (const Part& part : replica->second.parts) {
      const TypeInfo* type = mirror_.Types().At(part.packed.type);
      if (type == nullptr || type->input || predicted.histories.contains(type->id)) continue;
      const std::span<const Value> values = mirror_.Localize(part, storage);
      if (Holds(predicted.entity, *type, values)) continue;
      History& history = predicted.histories.emplace(type->id, History{type}).first->second;
      history.changes.emplace_back(0, std::vector(values.begin(), values.end()));
      mirror_.Withhold({id, part.packed.type});
    }
    for (auto& [type, history] : predicted.histories) {
      history.From(tick - std::min<std::uint64_t>(tick, InputLog::kMostTicks));
      if (Holds(predicted.entity, *history.type, history.changes.back().second)) continue;
      history.changes.emplace_back(tick, CopyInstances(world_, predicted.entity, *history.type));
    }
  }
}

void Prediction::Reconcile(std::uint64_t input) {
  if (!roles_.Predicts() || input > finished_) return;
  DropLost();
  const bool mistaken = Compare(input);
  corrections_ += mistaken ? 1 : 0;
  if (Adopt() || mistaken) Replay(input);
}

bool Prediction::Compare(std::uint64_t input) {
  bool mistaken = false;
  std::vector<Value> storage;
  std::vector<PartKey> removed;
  for (auto& [id, predicted] : predicted_) {
    for (auto entry = predicted.histories.begin(); entry != predicted.histories.end();) {
      History& history = (entry++)->second;
      std::vector<Value>& guess = history.From(input);
      if (!history.type->replicate) continue;
      const TypeIndex type = *mirror_.Types().IndexOf(*history.type);
      const Part* part = FindPart(mirror_.State().by_id.at(id).parts, type);
      if (part == nullptr) {
        removed.emplace_back(id, type);
        predicted.histories.erase(history.type->id);
        continue;
      }
      const std::span<const Value> truth = mirror_.Localize(*part, storage);
      const auto same = [](const Value& a, const Value& b) { return Equal(a, b); };
      if (std::ranges::equal(guess, truth, same)) continue;
      guess.assign(truth.begin(), truth.end());
      mistaken = true;
    }
  }
  if (!removed.empty()) mirror_.Release(removed);
  return mistaken;
}

bool Prediction::Adopt() {
  bool any = false;
  for (const NetworkId id : mirror_.Owned()) {
    const Entity entity = mirror_.EntityOf(id);
    if (!entity || predicted_.contains(id)) continue;
    any = true;
    Predicted& predicted = predicted_[id] = {entity};
    for (const auto& [type_id, type] : roles_.PredictedOutputs()) {
      if (type->replicate || type->input || world_.Get(entity, *type).data == nullptr) continue;
      History& history = predicted.histories.emplace(type_id, History{type}).first->second;
      history.changes.emplace_back(0, CopyInstances(world_, entity, *type));
    }
    world_.Set<NetworkPredicted>(entity);
  }
  return any;
}

void Prediction::Replay(std::uint64_t input) {
  std::vector<std::pair<Entity, TransformComponent>> shown;
  WorldEdit::Apply(world_, kReplication, [&](WorldEdit& edit) {
    for (auto& [id, predicted] : predicted_) {
      const Entity entity = predicted.entity;
      for (auto& [type, history] : predicted.histories) {
        const auto* transform = world_.Get<TransformComponent>(entity);
        if (history.type == &TypeOf<TransformComponent>() && transform != nullptr) {
          shown.emplace_back(entity, *transform);
        }
        history.changes.resize(1);
        const std::vector<Value>& values = history.changes.front().second;
        const bool present = world_.Get(entity, *history.type).data != nullptr;
        // Whether it has a component that does not replicate is not the prediction's to say.
        if (!history.type->replicate && (!present || values.empty())) continue;
        edit.Set(entity, *history.type, values,
                 !present || world_.IsEnabled(entity, *history.type));
      }
    }
  });

  const std::vector<InputLog::Input> present = inputs_.Present();
  HeldExceptions exceptions(world_);
  for (const InputLog::Tick& tick : inputs_.Ticks()) {
    if (tick.number <= input || tick.number > finished_) continue;
    inputs_.Write(tick.inputs);
    exceptions.Hold([&] { RunAgain(world_, tick.dt); });
    Remember(tick.number);
  }
  inputs_.Write(present);
  for (const auto& [entity, before] : shown) smoother_.Correct(entity, before);
  exceptions.Rethrow();
}

void Prediction::DropLost() {
  for (auto entry = predicted_.begin(); entry != predicted_.end();) {
    const auto& [id, predicted] = *entry;
    if (mirror_.Owned().contains(id) && mirror_.EntityOf(id) == predicted.entity) {
      ++entry;
    } else {
      const auto lost = predicted_.extract(entry++);
      Drop(lost.key(), lost.mapped());
    }
  }
}

void Prediction::Abandon() {
  while (!predicted_.empty()) {
    const auto lost = predicted_.extract(predicted_.begin());
    Drop(lost.key(), lost.mapped());
  }
}

void Prediction::Drop(NetworkId id, const Predicted& predicted) {
  std::vector<PartKey> keys;
  for (const auto& [type, history] : predicted.histories) {
    if (history.type->replicate) keys.emplace_back(id, *mirror_.Types().IndexOf(*history.type));
  }
  mirror_.Release(keys);
  if (world_.Has<NetworkPredicted>(predicted.entity))
    world_.Remove<NetworkPredicted>(predicted.entity);
}

}  // namespace warren::net
