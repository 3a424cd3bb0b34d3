#include "imaging/template_link.h"

#include <algorithm>

#include "warren/detail/fields.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

/// Enough of a prefab to compare with the template as it is now.
std::unique_ptr<Prefab> PrefabOf(WorldState& world, const ImageTemplate& saved,
                                 const std::string& name) {
  auto prefab = std::make_unique<Prefab>(Template{name});
  prefab->nodes.resize(saved.Count());
  for (std::size_t i = 0; i < saved.Count(); ++i) {
    prefab->source.patch.nodes.push_back({.name = saved.names[i + 1]});
    prefab->nodes[i].links.parent = saved.parents[i + 1];
    if (saved.parents[i + 1] == 0) prefab->tops.push_back(static_cast<std::uint32_t>(i));
  }
  world.templates.lineage.GiveKeys(*prefab);
  for (const ImageColumn& column : saved.columns) {
    ComponentStore* store = world.storage.components.Find(column.type->id);
    const bool has_references = HasReferences(*column.type);
    for (const ImageCell& cell : column.cells) {
      std::vector<Prefab::Part>& parts = prefab->nodes[cell.entity - 1].parts;
      if (parts.empty() || parts.back().store != store)
        parts.push_back({store, {}, has_references});
      parts.back().instances.emplace_back(ConstView(*column.type, cell.value));
    }
  }
  return prefab;
}

}  // namespace

TemplateLink::TemplateLink(WorldState& world, const WorldImage& image, Status& warnings)
    : world_(world), image_(image), sources_(image.templates.size() + 1) {
  for (std::size_t i = 0; i < image.templates.size(); ++i) {
    const ImageTemplate& saved = image.templates[i];
    Source& source = sources_[i + 1];
    const TemplateSlot* slot = world.templates.TryFind(saved.name);
    // An alias may still name a version that has been replaced.
    const std::shared_ptr<Prefab> current =
        slot != nullptr ? world.templates.lineage.Current(slot->prefab->source.name) : nullptr;
    if (current != nullptr && !current->nodes.empty()) {
      source.saved = PrefabOf(world, saved, current->source.name);
      source.is_list = source.saved->tops.size() > 1 || current->tops.size() > 1;
      if (!image.delta) continue;
      source.rebase.emplace(world, *source.saved, *current, Rebase::Occasion::kLoad);
      if (!source.rebase->ChangesAnything()) source.rebase.reset();
    } else if (image.delta) {
      warnings.Add(AsWarning(Error(Code::kTemplateGone, "this world has no template '", saved.name,
                                   "', so its entities are as the save recorded them")));
    }
  }
  for (std::uint32_t number = 1; number <= image.Count() && image.delta; ++number) {
    const ImageOrigin& origin = image.origins[number];
    if (sources_[origin.source].rebase) spawns_[{origin.spawn, origin.source}].push_back(number);
  }
}

std::size_t TemplateLink::MostAdded() const {
  std::size_t added = 0;
  for (const auto& [key, numbers] : spawns_) added += sources_[key.second].rebase->AddedCount();
  return added;
}

void TemplateLink::Apply(std::span<const Entity> handles) {
  if (image_.templates.empty()) return;
  Entities& entities = world_.storage.entities;
  std::uint32_t spawn_count = 0;
  for (const ImageOrigin& origin : image_.origins)
    spawn_count = std::max(spawn_count, origin.spawn + 1);
  const std::uint32_t first_spawn = world_.templates.lineage.NextSpawn(spawn_count);
  for (std::size_t number = 1; number < handles.size(); ++number) {
    const ImageOrigin& origin = image_.origins[number];
    if (const Prefab* saved = sources_[origin.source].saved.get()) {
      entities.OriginOf(IndexOf(handles[number])) = {saved->nodes[origin.node - 1].key,
                                                     first_spawn + origin.spawn};
    }
  }

  const ImageOrigin& top = image_.origins[1];
  std::unordered_set<EntityIndex> spared = {IndexOf(handles[1])};
  for (const OpaqueComponent& component : image_.opaque) {
    spared.insert(IndexOf(handles[component.entity.Bits()]));
  }
  std::vector<EntityIndex> members;
  std::vector<Arrival> ignored;
  for (const auto& [key, numbers] : spawns_) {
    members.clear();
    ignored.clear();
    for (const std::uint32_t number : numbers) members.push_back(IndexOf(handles[number]));
    sources_[key.second].rebase->Apply(members, ignored, numbers.front() == 1, spared);
  }

  // A copy of one entity of a level is not another level, which would gain each new entity too.
  if (!sources_[top.source].is_list) return;
  const EntityIndex first = IndexOf(handles[1]);
  for (EntityIndex entity = first; entity != 0; entity = entities.Next(entity, first)) {
    if (entities.OriginOf(entity).spawn == first_spawn + top.spawn) entities.OriginOf(entity) = {};
  }
}

}  // namespace warren::detail
