#include "capture_templates.h"

#include <map>
#include <set>
#include <unordered_set>

#include "kept_data.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

ImageTemplate ImageOf(const Prefab& prefab, bool with_values) {
  ImageTemplate image;
  image.name = prefab.source.name;
  std::map<ComponentId, ImageColumn> columns;
  for (std::uint32_t number = 1; number <= prefab.nodes.size(); ++number) {
    const Prefab::Node& node = prefab.nodes[number - 1];
    image.parents.push_back(node.links.parent);
    image.names.emplace_back(prefab.NameOf(number - 1));
    for (const std::string& name : prefab.source.patch.nodes[number - 1].renamed_from) {
      image.renamed_from.emplace_back(number, name);
    }
    if (node.bygone) image.bygone.push_back(number);
    for (const Prefab::Part& part : node.parts) {
      if (!with_values || part.store->type.Info().transient) continue;
      ImageColumn& column = columns[part.store->id];
      column.type = &part.store->type.Info();
      for (const Value& value : part.instances) {
        column.cells.push_back({const_cast<void*>(value.Data()), kNever, number, false});
      }
    }
  }
  for (auto& [id, column] : columns) image.columns.push_back(std::move(column));
  return image;
}

}  // namespace

TemplateCapturer::TemplateCapturer(WorldState& world, WorldImage& image, EntityIndex top)
    : world_(world), image_(image) {
  if (!world.templates.bygones.IsEmpty()) RecallBygones(top);
  const auto [prefab, node] = MeaningOf(world.storage.GetEntities().OriginOf(top).key);
  if (prefab != nullptr && (node != 0 || prefab->tops.size() > 1)) partial_ = prefab;
}

void TemplateCapturer::RecallBygones(EntityIndex top) {
  const Bygones& bygones = world_.templates.bygones;
  const Entities& entities = world_.storage.GetEntities();
  std::map<std::string, std::set<std::uint32_t>> wanted;
  const auto want = [&](std::uint32_t key) {
    if (const Prefab* current = bygones.TemplateOf(key)) wanted[current->source.name].insert(key);
  };
  std::unordered_set<std::uint32_t> spawns;
  for (EntityIndex entity = top; entity != 0; entity = entities.Next(entity, top)) {
    const Origin& origin = entities.OriginOf(entity);
    want(origin.key);
    if (origin.key == 0 || !spawns.insert(origin.spawn).second) continue;
    for (const std::uint32_t key : bygones.BuriedIn(origin.spawn)) want(key);
  }
  image_.memory = recalled_ = std::make_shared<Recalled>();
  for (const auto& [name, keys] : wanted) {
    const Prefab* current = world_.templates.lineage.Current(name).get();
    const Prefab& whole = *((*recalled_)[current] = bygones.Recall(*current, keys));
    for (auto node = static_cast<std::uint32_t>(current->nodes.size()); node < whole.nodes.size();
         ++node) {
      bygone_[whole.nodes[node].key] = {current, node};
    }
  }
}

Lineage::Meaning TemplateCapturer::MeaningOf(std::uint32_t key) const {
  const Lineage::Meaning& meaning = world_.templates.lineage.MeaningOf(key);
  return meaning.prefab == nullptr && key != 0 && bygone_.contains(key) ? bygone_.at(key) : meaning;
}

std::uint32_t TemplateCapturer::SourceOf(const Prefab& current) {
  const auto [source, is_new] = sources_.try_emplace(&current, sources_.size() + 1);
  if (is_new) {
    const Prefab& whole =
        recalled_ && recalled_->contains(&current) ? *recalled_->at(&current) : current;
    // A snapshot needs them only to know its entities again, which is not worth all of a level's
    // values for a part of that level.
    const bool with_values = image_.delta || &current != partial_;
    image_.templates.push_back(ImageOf(whole, with_values));
    const KeptData* kept = KeptData::Of(world_.context.api);
    if (with_values && kept != nullptr) kept->AddTo(image_.templates.back(), whole);
  }
  return source->second;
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
