#include "spawning/spawn_plan.h"

#include <unordered_map>

#include "spawning/template_values.h"
#include "world/structure.h"

namespace warren::detail {

SpawnPlan::SpawnPlan(Storage& storage, const Prefab& prefab, std::uint32_t top_depth)
    : link_version(storage.link_version) {
  std::unordered_map<const Table*, std::uint32_t> group_of;
  std::vector<Place> places;
  for (std::uint32_t number = 1; number <= prefab.nodes.size(); ++number) {
    const Prefab::Node& node = prefab.nodes[number - 1];
    Table& table = storage.tables.At(*node.shape, top_depth + node.depth);
    const auto [entry, added] = group_of.emplace(&table, groups_.size());
    if (added) groups_.push_back({&table, {}});
    std::vector<std::uint32_t>& numbers = groups_[entry->second].numbers;
    places.push_back({entry->second, static_cast<std::uint32_t>(numbers.size())});
    numbers.push_back(number);
    for (const Prefab::Part& part : node.parts) {
      if (part.store->sparse || !part.store->type.IsPlain())
        constructed_.push_back({number, &part});
      if (part.has_references) referring_.push_back({number, &part});
    }
  }
  for (std::uint32_t group = 0; group < groups_.size(); ++group) PlanCopies(prefab, group);
  for (const auto& cache : storage.tables.Caches()) PlanLinks(prefab, *cache, places);
}

void SpawnPlan::PlanCopies(const Prefab& prefab, std::uint32_t group) {
  for (const Column& column : groups_[group].table->columns) {
    const ComponentStore& store = *column.store;
    if (store.id == kEntityIdComponent || column.stride == 0 || !store.type.IsPlain()) continue;
    const std::size_t offset = bytes_.size();
    for (const std::uint32_t number : groups_[group].numbers) {
      const Value& value = prefab.nodes[number - 1].PartOf(store)->instances.front();
      const auto* data = static_cast<const std::byte*>(value.Data());
      bytes_.insert(bytes_.end(), data, data + column.stride);
    }
    copies_.push_back({&column, group, offset, bytes_.size() - offset});
  }
}

void SpawnPlan::PlanLinks(const Prefab& prefab, AncestorCache& cache,
                          std::span<const Place> places) {
  if (std::none_of(groups_.begin(), groups_.end(), [&](const Group& group) {
        return cache.ColumnIn(group.table->id) != nullptr;
      })) {
    return;
  }
  CacheLinks& links = links_.emplace_back(CacheLinks{&cache});
  // By node number, the source whose link its children inherit; 0 is above the template. A sparse
  // source has no column to point into, so such a cache is left to repair itself.
  std::vector<std::uint32_t> sources(prefab.nodes.size() + 1);
  for (std::uint32_t number = 1; number <= prefab.nodes.size(); ++number) {
    const Place place = places[number - 1];
    const Table& table = *groups_[place.group].table;
    const std::uint32_t source = sources[prefab.nodes[number - 1].links.parent];
    sources[number] = !cache.InvolvesSparse() && cache.StopsAt(table) ? number : source;
    LinkColumn* column = cache.ColumnIn(table.id);
    if (column == nullptr) continue;
    if (source == 0) {
      links.from_above.push_back({column, place, nullptr, {}});
    } else {
      const Place above = places[source - 1];
      links.inside.push_back(
          {column, place, cache.Type().ColumnIn(groups_[above.group].table->id), above});
    }
  }
}

void SpawnPlan::Build(Storage& storage, const Prefab& prefab, EntityIndex parent,
                      std::span<const Entity> handles, std::uint32_t spawn) {
  Entities& entities = storage.entities;
  for (Group& group : groups_) {
    Table& table = *group.table;
    std::size_t row = group.first_row = storage.tables.Append(table, group.numbers.size());
    for (const std::uint32_t number : group.numbers) {
      table.Handles()[row] = handles[number];
      entities.SetLocation(handles[number], table.id, row++);
    }
  }
  for (const Copy& copy : copies_) {
    CopyBytes(copy.column->At(groups_[copy.group].first_row), &bytes_[copy.offset], copy.size);
  }
  for (std::size_t number = 1; number < handles.size(); ++number) {
    const Links& links = prefab.nodes[number - 1].links;
    entities.SetLinks(IndexOf(handles[number]),
                      {IndexOf(handles[links.parent]), IndexOf(handles[links.first_child]),
                       IndexOf(handles[links.next]), IndexOf(handles[links.previous])});
    entities.OriginOf(IndexOf(handles[number])) = {prefab.nodes[number - 1].key, spawn};
  }
  for (const std::uint32_t top : prefab.tops) entities.Link(IndexOf(handles[top + 1]), parent);
  WriteLinks(parent);
  BuildLeftovers(handles);
  for (const CacheLinks& links : links_) {
    if (!links.cache->InvolvesSparse()) continue;
    for (std::size_t number = 1; number < handles.size(); ++number) {
      if (entities.HasChildren(IndexOf(handles[number])) &&
          links.cache->IsSource(IndexOf(handles[number]))) {
        links.cache->Invalidate(IndexOf(handles[number]));
      }
    }
  }
  storage.NoteCreated(prefab.nodes.size());
}

void SpawnPlan::WriteLinks(EntityIndex parent) const {
  for (const CacheLinks& links : links_) {
    const auto write = [&](const Link& link, void* value) {
      link.column->links[RowOf(link.place)] = value;
      link.column->Count(value, 1);
    };
    for (const Link& link : links.inside) {
      write(link, link.source != nullptr ? link.source->At(RowOf(link.source_place)) : nullptr);
    }
    if (links.from_above.empty()) continue;
    void* above = links.cache->LinkBelow(parent);
    for (const Link& link : links.from_above) write(link, above);
  }
}

void SpawnPlan::BuildLeftovers(std::span<const Entity> handles) const {
  for (const auto& [number, part] : constructed_) {
    ComponentStore& store = *part->store;
    const EntityIndex entity = IndexOf(handles[number]);
    void* cell = store.sparse ? store.sparse->Insert(entity) : store.Find(entity);
    MultiList* list = store.type.IsMulti() ? new (cell) MultiList() : nullptr;
    for (const Value& value : part->instances) {
      const std::size_t index = list != nullptr ? store.type.InsertInstance(*list, kNever) : 0;
      store.type.CopyInstance(store.type.Instance(cell, index), value.Data());
    }
  }
  for (const auto& [number, part] : referring_) {
    const ComponentType& type = part->store->type;
    void* cell = part->store->Find(IndexOf(handles[number]));
    for (std::size_t i = 0; i < part->instances.size(); ++i) {
      BindReferences({type.Info(), type.Instance(cell, i)}, handles);
    }
  }
}

}  // namespace warren::detail
