#include "capture_templates.h"

#include <unordered_set>

#include "excerpts.h"
#include "kept_data.h"
#include "world/world_state.h"

namespace warren::detail {

TemplateCapturer::TemplateCapturer(WorldState& world, WorldImage& image, EntityIndex top)
    : world_(world), image_(image) {
  if (image.whole && world.templates.bygones.IsEmpty()) return;
  for (const auto& [current, need] : FindNeeds(top)) Tailor(*current, need);
}

TemplateCapturer::Needs TemplateCapturer::FindNeeds(EntityIndex top) const {
  const Bygones& bygones = world_.templates.bygones;
  const Entities& entities = world_.storage.GetEntities();
  Needs needs;
  std::unordered_set<std::uint32_t> spawns;
  for (EntityIndex entity = top; entity != 0; entity = entities.Next(entity, top)) {
    const Origin& origin = entities.OriginOf(entity);
    if (origin.key == 0) continue;
    if (!bygones.IsEmpty() && spawns.insert(origin.spawn).second) {
      for (const std::uint32_t key : bygones.BuriedIn(origin.spawn)) {
        if (const WorldPrefab* current = bygones.TemplateOf(key)) needs[current].buried.insert(key);
      }
    }
    // In a delta, any spawn but the top entity's gains new top nodes, so it must know all the old.
    const bool gains_tops = image_.delta && origin.spawn != entities.OriginOf(top).spawn;
    if (const auto [prefab, node] = world_.templates.lineage.MeaningOf(origin.key);
        prefab != nullptr) {
      if (!MayExcerpt(*prefab)) continue;
      Need& need = needs[prefab];
      need.whole |=
          prefab->nodes[node].links.parent == 0 && (gains_tops || prefab->tops.size() == 1);
      if (!need.whole) need.members.push_back(node + 1);
    } else if (const WorldPrefab* current = bygones.TemplateOf(origin.key)) {
      needs[current].bygone.insert(origin.key);
      needs[current].whole |= gains_tops && bygones.ParentOf(origin.key) == 0;
    }
  }
  return needs;
}

bool TemplateCapturer::MayExcerpt(const Prefab& current) const {
  return !image_.whole && current.nodes.size() > kMostNodesSavedWhole;
}

std::shared_ptr<Prefab> TemplateCapturer::Excerpt(const WorldPrefab& current,
                                                  const Need& need) const {
  if (need.whole || !MayExcerpt(current)) return nullptr;
  const Lineage& lineage = world_.templates.lineage;
  // What bygone nodes hang from.
  std::vector<std::uint32_t> holders;
  for (std::uint32_t key : need.bygone) {
    while (key != 0 && lineage.MeaningOf(key).prefab == nullptr)
      key = world_.templates.bygones.ParentOf(key);
    if (lineage.MeaningOf(key).prefab == &current)
      holders.push_back(lineage.MeaningOf(key).node + 1);
  }
  std::optional<Prefab> excerpt =
      TakeExcerpt(current, current.Outline(world_.schema.Identifier()), need.members, holders);
  return excerpt ? std::make_shared<Prefab>(std::move(*excerpt)) : nullptr;
}

void TemplateCapturer::Tailor(const WorldPrefab& current, const Need& need) {
  const Bygones& bygones = world_.templates.bygones;
  std::shared_ptr<Prefab> prefab = Excerpt(current, need);
  std::set<std::uint32_t> keys = need.bygone;
  if (prefab == nullptr) {
    keys.insert(need.buried.begin(), need.buried.end());
  } else if (!need.buried.empty()) {
    // Only under one of the image's entities could a node come back.
    std::set<std::uint32_t> parents = need.bygone;
    for (const std::uint32_t number : need.members) parents.insert(current.nodes[number - 1].key);
    for (const std::uint32_t key : need.buried) {
      if (parents.contains(bygones.ParentOf(key))) keys.insert(key);
    }
  }
  const Prefab* base = prefab != nullptr ? prefab.get() : static_cast<const Prefab*>(&current);
  if (!keys.empty()) prefab = bygones.Recall(*base, keys);
  if (prefab == nullptr) return;
  for (std::uint32_t i = 0; i < prefab->nodes.size(); ++i) {
    const Prefab::Node& node = prefab->nodes[i];
    if (node.bygone || prefab->IsExcerpt())
      (node.bygone ? bygone_ : excerpted_)[node.key] = {&current, i};
  }
  tailored_[&current] = std::move(prefab);
}

Lineage::Meaning TemplateCapturer::MeaningOf(std::uint32_t key) const {
  const Lineage::Meaning& meaning = world_.templates.lineage.MeaningOf(key);
  if (tailored_.empty()) return meaning;
  const auto& renumbered = meaning.prefab != nullptr ? excerpted_ : bygone_;
  const auto found = renumbered.find(key);
  return found != renumbered.end() ? found->second : meaning;
}

std::uint32_t TemplateCapturer::SourceOf(const WorldPrefab& current) {
  const auto [number, is_new] = sources_.try_emplace(&current, sources_.size() + 1);
  if (is_new) {
    ImageSource& source = image_.templates.emplace_back();
    source.prefab = tailored_.contains(&current) ? tailored_.at(&current)
                                                 : world_.templates.lineage.Current(current.name);
    if (const KeptData* kept = KeptData::Of(world_.context.api)) kept->AddTo(source);
  }
  return number->second;
}

std::uint32_t TemplateCapturer::SpawnOf(std::uint32_t spawn) {
  const auto [number, is_new] = spawns_.try_emplace(spawn, spawns_.size());
  if (!is_new || bygone_.empty()) return number->second;
  for (const std::uint32_t key : world_.templates.bygones.BuriedIn(spawn)) {
    if (!bygone_.contains(key)) continue;
    const auto [current, node] = bygone_.at(key);
    image_.buried.push_back({SourceOf(*current), node + 1, number->second});
  }
  return number->second;
}

ImageOrigin TemplateCapturer::Add(const Origin& origin) {
  const auto [prefab, node] = MeaningOf(origin.key);
  if (prefab == nullptr) return {};
  if (prefab != last_prefab_ || origin.spawn != last_spawn_) {
    last_prefab_ = prefab;
    last_spawn_ = origin.spawn;
    last_ = {SourceOf(*prefab), 0, SpawnOf(origin.spawn)};
  }
  return {last_.source, node + 1, last_.spawn};
}

}  // namespace warren::detail
