#include "imaging/tree_builder.h"

#include <algorithm>

#include "spawning/template_values.h"
#include "warren/fields.h"
#include "world/structure.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

double Delayed(double expiry, double delay) { return expiry == kRetired ? expiry : expiry + delay; }

}  // namespace

TreeBuilder::TreeBuilder(WorldState& world, WorldImage& image, EntityIndex parent, double delay)
    : world_(world),
      storage_(world.storage),
      image_(image),
      parent_(parent),
      delay_(delay),
      first_(parent != 0 ? 1 : 2),
      handles_(image.parents.size()),
      tables_(image.parents.size()) {}

std::size_t TreeBuilder::Plan() {
  ChooseTables();
  std::vector<std::size_t> rows(storage_.tables.Count());
  for (std::size_t number = first_; number < handles_.size(); ++number) ++rows[tables_[number]->id];
  for (const ImageTable& saved : image_.tables)
    rows[tables_[saved.entities.front()]->id] += saved.holes.size();
  std::size_t bytes = 0;
  for (std::size_t id = 1; id < rows.size(); ++id) {
    const Table& table = storage_.tables[id];
    const std::size_t needed = rows[id] + (parent_ != 0 ? table.size : 0);
    if (needed <= table.capacity) continue;
    std::size_t row_size = (table.link_columns.size() + 1) * sizeof(void*);
    for (const Column& column : table.columns) row_size += column.stride;
    bytes += GrownCapacity(table.capacity, needed) * row_size;
  }
  return bytes;
}

std::vector<Entity> TreeBuilder::Build() {
  Entities& entities = storage_.entities;
  if (parent_ == 0) handles_[1] = entities.HandleOf(kRootIndex);
  entities.Allocate(handles_.data() + first_, handles_.size() - first_);
  // Emptying the world has moved the root.
  if (parent_ == 0) tables_[1] = &storage_.tables.Of(kRootIndex);
  PlaceRows();
  for (std::size_t number = first_; number < handles_.size(); ++number) {
    const EntityIndex parent = number == 1 ? parent_ : IndexOf(handles_[image_.parents[number]]);
    entities.Link(IndexOf(handles_[number]), parent);
    entities.OriginOf(IndexOf(handles_[number])) = {};
  }
  for (const ImageColumn& column : image_.columns) FillColumn(column);
  LinkToAncestors();
  OpenHoles();
  storage_.NoteCreated(handles_.size() - first_);
  return std::move(handles_);
}

ComponentStore& TreeBuilder::StoreOf(const ImageColumn& column) const {
  return *storage_.components.Find(column.type->id);
}

void TreeBuilder::ChooseTables() {
  Tables& tables = storage_.tables;
  std::vector<Shape*> shapes(handles_.size(),
                             &tables.ShapeOf({Shape::MakeEntry(kEntityIdComponent, true)}));
  for (const ImageColumn& column : image_.columns) {
    const ComponentStore& store = StoreOf(column);
    if (store.sparse) continue;
    // Neighbours mostly change alike.
    std::pair<const Shape*, bool> change = {nullptr, false};
    Shape* changed = nullptr;
    for (const ImageCell& cell : column.cells) {
      Shape*& shape = shapes[cell.entity];
      if (changed == nullptr || change != std::pair<const Shape*, bool>(shape, cell.disabled)) {
        change = {shape, cell.disabled};
        changed = &tables.Change(*shape, store.id,
                                 cell.disabled ? Presence::kDisabled : Presence::kEnabled);
      }
      shape = changed;
    }
  }

  // An entity that has moved up may have kept a deeper table, and is visited with that.
  std::vector<std::uint8_t> depths(handles_.size());
  for (std::size_t i = 0; i < image_.tables.size() && parent_ == 0; ++i) {
    const auto depth = static_cast<std::uint8_t>(std::min(image_.tables[i].depth, kDepthCap));
    for (const std::uint32_t number : image_.tables[i].entities) depths[number] = depth;
  }
  tables_[first_ - 1] = &tables.Of(parent_ != 0 ? parent_ : kRootIndex);
  for (std::size_t number = first_; number < handles_.size(); ++number) {
    const std::uint32_t least = tables_[image_.parents[number]]->depth + 1;
    tables_[number] = &tables.At(*shapes[number], std::max<std::uint32_t>(least, depths[number]));
  }
}

void TreeBuilder::PlaceRows() {
  // Each table grows once, since growing moves its cells, which must exist by then.
  std::vector<std::size_t> counts(storage_.tables.Count());
  for (std::size_t number = first_; number < handles_.size(); ++number)
    ++counts[tables_[number]->id];
  for (const ImageTable& saved : image_.tables) {
    const Table* table = tables_[saved.entities.front()];
    const auto is_there = [&](std::uint32_t number) { return tables_[number] == table; };
    // A changed schema can merge or split tables.
    if (parent_ == 0 && !saved.holes.empty() && counts[table->id] == saved.entities.size() &&
        std::all_of(saved.entities.begin(), saved.entities.end(), is_there)) {
      holed_.push_back(&saved);
      counts[table->id] += saved.holes.size();
    }
  }
  std::vector<std::size_t> next_rows(counts.size());
  for (std::size_t id = 0; id < counts.size(); ++id) {
    if (counts[id] != 0) next_rows[id] = storage_.tables.Append(storage_.tables[id], counts[id]);
  }

  auto holed = holed_.begin();
  for (const ImageTable& saved : image_.tables) {
    std::vector<std::uint32_t> holes;
    if (holed != holed_.end() && *holed == &saved) holes = (*holed++)->holes;
    std::sort(holes.begin(), holes.end(), std::greater<>());
    for (const std::uint32_t number : saved.entities) {
      if (number < first_) continue;
      Table& table = *tables_[number];
      std::size_t& row = next_rows[table.id];
      for (; !holes.empty() && holes.back() == row; holes.pop_back()) ++row;
      table.Handles()[row] = handles_[number];
      storage_.entities.SetLocation(handles_[number], table.id, row++);
    }
  }
}

void TreeBuilder::FillRootCell(ComponentStore& store, const ImageCell& cell) {
  std::vector<Arrival> ignored;
  store.type.MoveInstance(PlaceInstance(world_, kRootIndex, store, cell.expiry, ignored),
                          cell.value);
  if (cell.disabled && store.FindEnabled(kRootIndex) != nullptr) {
    storage_.SetEnabled(kRootIndex, store, false);
  }
}

void TreeBuilder::FillColumn(const ImageColumn& column) {
  ComponentStore& store = StoreOf(column);
  const ComponentType& type = store.type;
  const bool has_references = HasReferences(*column.type);
  std::uint32_t last = 0;
  for (const ImageCell& saved : column.cells) {
    if (has_references) BindReferences({*column.type, saved.value}, handles_);
    if (saved.entity < first_) {
      FillRootCell(store, saved);
      continue;
    }
    const EntityIndex entity = IndexOf(handles_[saved.entity]);
    const bool is_first = std::exchange(last, saved.entity) != saved.entity;
    if (store.sparse && is_first) {
      store.sparse->Insert(entity);
      store.sparse->SetEnabled(entity, !saved.disabled);
    }
    void* cell = store.Find(entity);
    const double expiry = Delayed(saved.expiry, delay_);
    if (type.IsMulti()) {
      MultiList& list = is_first ? *new (cell) MultiList() : *static_cast<MultiList*>(cell);
      const std::size_t instance = type.InsertInstance(list, expiry);
      cell = type.Instance(cell, instance);
    }
    type.MoveInstance(cell, saved.value);
    if (expiry != kNever) world_.lifetimes.Schedule({handles_[saved.entity], &store}, expiry);
  }
}

void TreeBuilder::LinkToAncestors() {
  const Entities& entities = storage_.entities;
  for (std::size_t number = first_; number < handles_.size(); ++number) {
    const EntityIndex entity = IndexOf(handles_[number]);
    for (const auto& column : tables_[number]->link_columns) {
      void* link = column->cache->LinkBelow(entities.ParentOf(entity));
      column->links[entities.LocationOf(entity).Row()] = link;
      column->Count(link, 1);
    }
  }
}

void TreeBuilder::OpenHoles() {
  for (const ImageTable* saved : holed_) {
    Table& table = *tables_[saved->entities.front()];
    for (const std::uint32_t row : saved->holes) {
      for (const auto& column : table.link_columns) {
        column->links[row] = nullptr;
        column->Count(nullptr, 1);
      }
      storage_.tables.Vacate(table, row);
    }
    storage_.NoteHoles();
  }
}

}  // namespace warren::detail
