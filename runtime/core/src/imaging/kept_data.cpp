#include "imaging/kept_data.h"

#include <algorithm>
#include <map>

#include "warren/detail/live_values.h"
#include "warren/fields.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

void Rename(OpaqueComponent& component, ReferenceMap rename) {
  component.entity = rename(component.entity);
  for (Entity& target : component.value.references) target = rename(target);
}

void Rename(Remainder& remainder, ReferenceMap rename) {
  remainder.entity = rename(remainder.entity);
  for (OpaqueValue& instance : remainder.instances) {
    for (Entity& target : instance.references) target = rename(target);
  }
}

}  // namespace

void KeptData::Take(ImageTree& tree, ReferenceMap rename, Owners& owners) {
  for (OpaqueComponent& component : tree.opaque) {
    Rename(component, rename);
    owners[component.entity].opaque.push_back(std::move(component));
  }
  for (Remainder& remainder : tree.remainders) {
    Rename(remainder, rename);
    owners[remainder.entity].remainders.push_back(std::move(remainder));
  }
}

void KeptData::Keep(WorldImage& image, std::span<const Entity> handles, double delay) {
  for (OpaqueComponent& component : image.opaque) {
    if (component.expiry != kRetired) component.expiry += delay;
  }
  const auto bind = [&](Entity number) { return handles[number.Bits()]; };
  // The template may have dropped the entity, or the component.
  std::erase_if(image.remainders, [&](const Remainder& remainder) {
    ComponentStore& store = *world_.storage.components.Find(remainder.type->id);
    store.has_kept_fields = true;
    const Entity entity = bind(remainder.entity);
    return !world_.storage.entities.Exists(entity) || store.Find(IndexOf(entity)) == nullptr;
  });
  Take(image, bind, entities_);
  for (Removal& removal : image.removals) {
    removal.entity = bind(removal.entity);
    entities_[removal.entity].removals.push_back(std::move(removal));
  }
  if (entities_.size() + events_.size() > 2 * count_after_sweep_) Sweep();
}

void KeptData::Keep(ImageTemplate& image, const Prefab& saved) {
  const auto key_of = [&](Entity number) {
    return Entity::FromBits(number ? saved.nodes[number.Bits() - 1].key : 0);
  };
  Owners taken;
  Take(image, key_of, taken);
  for (auto& [key, kept] : taken) nodes_[key] = std::move(kept);
}

void KeptData::KeepEvent(const ImageEvent& event) {
  if (event.opaque.type == nullptr) return;
  ImageEvent& kept = events_.emplace_back(event);
  if (kept.value) kept.time = std::max(kept.time, world_.time) + kept.lifetime;
}

void KeptData::Forget(Entity entity, const ComponentStore& store) {
  const auto found = entities_.find(entity);
  if (found == entities_.end()) return;
  std::erase_if(found->second.remainders,
                [&](const Remainder& remainder) { return remainder.type == &store.type.Info(); });
}

void KeptData::Clear() {
  entities_.clear();
  nodes_.clear();
  events_.clear();
  count_after_sweep_ = 0;
}

bool KeptData::MayBePending(const ImageEvent& event) const {
  if (event.value) return world_.time <= event.time;
  return event.targets == 0 ||
         std::any_of(event.entities.begin(), event.entities.end(),
                     [&](Entity entity) { return world_.storage.entities.Exists(entity); });
}

void KeptData::Sweep() {
  std::erase_if(entities_,
                [&](const auto& entry) { return !world_.storage.entities.Exists(entry.first); });
  std::erase_if(events_, [&](const ImageEvent& event) { return !MayBePending(event); });
  count_after_sweep_ = entities_.size() + events_.size();
}

void KeptData::AddKept(WorldImage& image, Entity entity) const {
  const auto found = entities_.find(entity);
  if (found == entities_.end()) return;
  const auto& [opaque, remainders, removals] = found->second;
  image.opaque.insert(image.opaque.end(), opaque.begin(), opaque.end());
  image.remainders.insert(image.remainders.end(), remainders.begin(), remainders.end());
  for (const Removal& removal : removals) {
    const TypeInfo* type = world_.schema.Find(TypeIdOf(removal.type));
    const ComponentStore* store =
        type != nullptr ? world_.storage.components.Find(type->id) : nullptr;
    if (store == nullptr || store->Find(IndexOf(entity)) == nullptr)
      image.removals.push_back(removal);
  }
}

void KeptData::AddTo(ImageTemplate& image, const Prefab& prefab) const {
  if (nodes_.empty()) return;
  std::unordered_map<Entity, Entity> numbers;
  for (std::size_t i = 0; i < prefab.nodes.size(); ++i) {
    numbers[Entity::FromBits(prefab.nodes[i].key)] = Entity::FromBits(i + 1);
  }
  const auto number_of = [&](Entity key) { return numbers[key]; };
  for (const Prefab::Node& node : prefab.nodes) {
    const auto found = nodes_.find(Entity::FromBits(node.key));
    if (found == nodes_.end()) continue;
    for (const OpaqueComponent& component : found->second.opaque)
      Rename(image.opaque.emplace_back(component), number_of);
    for (const Remainder& remainder : found->second.remainders)
      Rename(image.remainders.emplace_back(remainder), number_of);
  }
}

void KeptData::AddToEvents(WorldImage& image) const {
  // A queue holds only values, so an event is known again by its value and its target.
  const auto identity = [](const ImageEvent& event) {
    const bool has_target = event.lifetime == 0 && event.stage != EventStage::kLingering &&
                            event.targets != 0 && !event.entities.empty();
    return HashValue(*event.value,
                     event.value->Type().id + (has_target ? event.entities[0].Bits() : 0), {});
  };
  std::multimap<std::uint64_t, const OpaqueValue*> remainders;
  for (const ImageEvent& event : events_) {
    if (event.value && MayBePending(event)) remainders.emplace(identity(event), &event.opaque);
  }
  for (std::size_t i = 0; i < image.events.size() && !remainders.empty(); ++i) {
    const std::uint64_t wanted = identity(image.events[i]);
    const auto found = remainders.lower_bound(wanted);
    if (found == remainders.end() || found->first != wanted) continue;
    image.events[i].opaque = *remainders.extract(found).mapped();
  }
  const auto saved = [&](Entity entity) { return image.number_of(entity) != 0; };
  for (const ImageEvent& event : events_) {
    if (event.value || !MayBePending(event)) continue;
    if (image.whole || std::any_of(event.entities.begin(), event.entities.end(), saved))
      image.events.push_back(event);
  }
}

}  // namespace warren::detail
