#include "kept_data.h"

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

KeptData::KeptData(World& world) : world_(WorldState::Of(world)) {}

const KeptData* KeptData::Of(const World& world) {
  auto* kept = FindExtension<KeptData>(world);
  if (kept != nullptr) kept->CatchUp();
  return kept;
}

void KeptData::OnCapture(std::any& state) {
  CatchUp();
  if (!state.has_value()) state.emplace<std::shared_ptr<Data>>();
  *std::any_cast<std::shared_ptr<Data>>(&state) = data_;
}

void KeptData::OnRestore(const std::any& state) {
  if (!state.has_value()) return Clear();
  data_ = std::any_cast<std::shared_ptr<Data>>(state);
  for (const TypeInfo* type : data_->types) Follow(*type);
  for (auto& [type, feed] : removals_) feed.Clear();
}

void KeptData::Unshare() {
  if (data_.use_count() > 1) data_ = std::make_shared<Data>(*data_);
}

void KeptData::Follow(const TypeInfo& type) {
  // With additions, what comes and goes again is left out, so the feed stays small.
  removals_.try_emplace(&type, world_.storage.GetJournal(), world_.storage.Find(type.id),
                        kAdded | kRemoved);
}

void KeptData::Take(UnknownData& unknown, ReferenceMap rename, Owners& owners) {
  for (OpaqueComponent& component : unknown.opaque) {
    Rename(component, rename);
    owners[component.entity].opaque.push_back(std::move(component));
  }
  for (Remainder& remainder : unknown.remainders) {
    Rename(remainder, rename);
    owners[remainder.entity].remainders.push_back(std::move(remainder));
  }
}

void KeptData::Keep(WorldImage& image, std::span<const Entity> handles, double delay) {
  CatchUp();
  Unshare();
  for (OpaqueComponent& component : image.opaque) {
    if (component.expiry != kRetired) component.expiry += delay;
  }
  const auto bind = [&](Entity number) { return handles[number.Bits()]; };
  // The template may have dropped the entity, or the component.
  std::erase_if(image.remainders, [&](const Remainder& remainder) {
    const ComponentStore& store = *world_.storage.Find(remainder.type->id);
    Follow(**data_->types.insert(remainder.type).first);
    const Entity entity = bind(remainder.entity);
    return !world_.storage.GetEntities().Exists(entity) || store.Find(IndexOf(entity)) == nullptr;
  });
  Take(image, bind, data_->entities);
  for (Removal& removal : image.removals) {
    removal.entity = bind(removal.entity);
    data_->entities[removal.entity].removals.push_back(std::move(removal));
  }
  if (data_->entities.size() + data_->events.size() > 2 * data_->count_after_sweep) Sweep();
}

void KeptData::Keep(ImageSource& source) {
  if (source.opaque.empty() && source.remainders.empty()) return;
  const Prefab& saved = *source.prefab;
  const auto key_of = [&](Entity number) {
    return Entity::FromBits(number ? saved.nodes[number.Bits() - 1].key : 0);
  };
  Unshare();
  Owners taken;
  Take(source, key_of, taken);
  for (auto& [key, kept] : taken) {
    // An excerpt has lost its references to the nodes that it left out.
    if (key && !(saved.IsExcerpt() && data_->nodes.contains(key)))
      data_->nodes[key] = std::move(kept);
  }
}

void KeptData::KeepEvent(const ImageEvent& event) {
  if (event.opaque.type == nullptr) return;
  Unshare();
  ImageEvent& kept = data_->events.emplace_back(event);
  if (kept.value) kept.time = std::max(kept.time, world_.context.time) + kept.lifetime;
}

void KeptData::CatchUp() {
  for (auto& [type, feed] : removals_) {
    for (const auto& [entity, kinds] : feed.Read()) {
      if ((kinds & kRemoved) == 0 || !data_->entities.contains(entity)) continue;
      Unshare();
      std::erase_if(
          data_->entities.at(entity).remainders,
          [removed = type](const Remainder& remainder) { return remainder.type == removed; });
    }
    feed.Clear();
  }
}

void KeptData::Clear() {
  data_ = std::make_shared<Data>();
  removals_.clear();
}

bool KeptData::MayBePending(const ImageEvent& event) const {
  if (event.value) return world_.context.time <= event.time;
  return event.targets == 0 ||
         std::any_of(event.entities.begin(), event.entities.end(),
                     [&](Entity entity) { return world_.storage.GetEntities().Exists(entity); });
}

void KeptData::Sweep() {
  std::erase_if(data_->entities, [&](const auto& entry) {
    return !world_.storage.GetEntities().Exists(entry.first);
  });
  std::erase_if(data_->events, [&](const ImageEvent& event) { return !MayBePending(event); });
  data_->count_after_sweep = data_->entities.size() + data_->events.size();
}

void KeptData::AddKept(WorldImage& image, Entity entity) const {
  const auto found = data_->entities.find(entity);
  if (found == data_->entities.end()) return;
  const auto& [opaque, remainders, removals] = found->second;
  image.opaque.insert(image.opaque.end(), opaque.begin(), opaque.end());
  image.remainders.insert(image.remainders.end(), remainders.begin(), remainders.end());
  for (const Removal& removal : removals) {
    const TypeInfo* type = world_.schema.Find(TypeIdOf(removal.type));
    const ComponentStore* store = type != nullptr ? world_.storage.Find(type->id) : nullptr;
    if (store == nullptr || store->Find(IndexOf(entity)) == nullptr)
      image.removals.push_back(removal);
  }
}

void KeptData::AddTo(ImageSource& source) const {
  if (data_->nodes.empty()) return;
  const Prefab& prefab = *source.prefab;
  std::unordered_map<Entity, Entity> numbers;
  for (std::size_t i = 0; i < prefab.nodes.size(); ++i) {
    numbers[Entity::FromBits(prefab.nodes[i].key)] = Entity::FromBits(i + 1);
  }
  const auto number_of = [&](Entity key) { return numbers[key]; };
  for (const Prefab::Node& node : prefab.nodes) {
    const auto found = data_->nodes.find(Entity::FromBits(node.key));
    if (found == data_->nodes.end()) continue;
    for (const OpaqueComponent& component : found->second.opaque)
      Rename(source.opaque.emplace_back(component), number_of);
    for (const Remainder& remainder : found->second.remainders)
      Rename(source.remainders.emplace_back(remainder), number_of);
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
  for (const ImageEvent& event : data_->events) {
    if (event.value && MayBePending(event)) remainders.emplace(identity(event), &event.opaque);
  }
  for (std::size_t i = 0; i < image.events.size() && !remainders.empty(); ++i) {
    const std::uint64_t wanted = identity(image.events[i]);
    const auto found = remainders.lower_bound(wanted);
    if (found == remainders.end() || found->first != wanted) continue;
    image.events[i].opaque = *remainders.extract(found).mapped();
  }
  const auto saved = [&](Entity entity) { return image.number_of(entity) != 0; };
  for (const ImageEvent& event : data_->events) {
    if (event.value || !MayBePending(event)) continue;
    if (image.whole || std::any_of(event.entities.begin(), event.entities.end(), saved))
      image.events.push_back(event);
  }
}

}  // namespace warren::detail
