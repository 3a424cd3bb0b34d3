#include "spawning/spawn_plan.h"

#include "spawning/template_values.h"

namespace warren::detail {
namespace {

TreeSketch SketchOf(Storage& storage, const Prefab& prefab) {
  TreeSketch sketch;
  const Shape& bare = storage.BareShape();
  for (const Prefab::Node& node : prefab.nodes) {
    const auto number = static_cast<std::uint32_t>(sketch.nodes.size());
    const Shape* shape = &bare;
    for (const Prefab::Part& part : node.parts) {
      const ComponentStore& store = StoreOf(storage, part);
      if (store.sparse) {
        sketch.sparse.push_back({number, &store, true});
      } else {
        shape = &storage.ShapeWith(*shape, store, true);
      }
    }
    sketch.nodes.push_back({node.links.parent, shape});
  }
  return sketch;
}

}  // namespace

SpawnPlan::SpawnPlan(Storage& storage, const Prefab& prefab, std::uint32_t parent_depth)
    : rows_(storage, SketchOf(storage, prefab), parent_depth) {
  rows_.Preset([&](std::uint32_t number, const ComponentStore& store) {
    return prefab.nodes[number - 1].PartOf(store.type.Info())->instances.front().Data();
  });
  for (std::uint32_t number = 1; number <= prefab.nodes.size(); ++number) {
    for (const Prefab::Part& part : prefab.nodes[number - 1].parts) {
      const ComponentStore& store = StoreOf(storage, part);
      if (store.sparse || !store.type.IsPlain()) constructed_.push_back({number, &part, &store});
      if (part.has_references) referring_.push_back({number, &part, &store});
    }
  }
}

void SpawnPlan::Build(Storage& storage, const Prefab& prefab, EntityIndex parent,
                      std::span<const Entity> handles, std::uint32_t spawn) {
  rows_.Build(storage, parent, 0, handles);
  const std::size_t stride = prefab.nodes.size() + 1;
  for (; !handles.empty(); handles = handles.subspan(stride))
    Finish(storage, prefab, handles.first(stride), spawn++);
}

void SpawnPlan::Finish(Storage& storage, const Prefab& prefab, std::span<const Entity> handles,
                       std::uint32_t spawn) const {
  for (std::size_t number = 1; number < handles.size(); ++number) {
    storage.SetOrigin(IndexOf(handles[number]), {prefab.nodes[number - 1].key, spawn});
  }
  for (const auto& [number, part, store] : constructed_) {
    const ComponentType& type = store->type;
    void* cell = store->Find(IndexOf(handles[number]));
    for (const Value& value : part->instances) {
      type.CopyInstance(type.NextInstance(cell, kNever), value.Data());
    }
  }
  for (const auto& [number, part, store] : referring_) {
    const ComponentType& type = store->type;
    void* cell = store->Find(IndexOf(handles[number]));
    for (std::size_t i = 0; i < part->instances.size(); ++i) {
      BindReferences({type.Info(), type.Instance(cell, i)}, handles);
    }
  }
}

}  // namespace warren::detail
