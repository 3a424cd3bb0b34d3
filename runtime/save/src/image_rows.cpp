#include "image_rows.h"

#include <algorithm>

#include "capture_references.h"
#include "spawning/template_values.h"
#include "warren/fields.h"

namespace warren::detail {

ImageRows::ImageRows(Editor& editor, WorldImage& image, EntityIndex parent)
    : editor_(editor), image_(image), parent_(parent), shift_(parent != 0 ? 0 : 1) {
  TreeSketch sketch;
  sketch.nodes.resize(image.parents.size() - shift_, {.shape = &editor.storage.BareShape()});
  for (std::size_t number = 1; number < sketch.nodes.size(); ++number) {
    sketch.nodes[number].parent = image.parents[number + shift_] - shift_;
  }
  ChooseShapes(sketch);

  std::vector<std::uint32_t> order;
  order.reserve(sketch.nodes.size());
  for (const ImageTable& table : image.tables) {
    const std::size_t first = order.size();
    for (const std::uint32_t number : table.entities) {
      if (number == shift_) continue;
      order.push_back(number - shift_);
      // An entity that has moved up may have kept a deeper table, and is visited with that.
      if (parent == 0) sketch.nodes[order.back()].least_depth = table.depth;
    }
    const bool has_holes = parent == 0 && order.size() - first == table.entities.size();
    sketch.order.push_back({std::span(order).subspan(first),
                            has_holes ? table.holes : std::span<const std::uint32_t>()});
  }
  rows_.emplace(editor.storage, sketch,
                parent != 0 ? editor.storage.GetTables().Of(parent).depth : 0);
}

void ImageRows::ChooseShapes(TreeSketch& sketch) const {
  for (const ImageColumn& column : image_.columns) {
    const ComponentStore& store = StoreOf(column);
    // Neighbours mostly change alike.
    std::pair<const Shape*, bool> change = {nullptr, false};
    const Shape* changed = nullptr;
    std::uint32_t last = 0;
    for (const ImageCell& cell : column.cells) {
      if (std::exchange(last, cell.entity) == cell.entity || cell.entity == shift_) continue;
      if (store.sparse) {
        sketch.sparse.push_back({cell.entity - shift_, &store, !cell.disabled});
        continue;
      }
      const Shape*& shape = sketch.nodes[cell.entity - shift_].shape;
      if (change != std::pair(shape, cell.disabled)) {
        change = {shape, cell.disabled};
        changed = &editor_.storage.ShapeWith(*shape, store, !cell.disabled);
      }
      shape = changed;
    }
  }
}

std::vector<Entity> ImageRows::Build(double delay) {
  Storage& storage = editor_.storage;
  std::vector<Entity> handles(image_.parents.size());
  const std::span<Entity> planned = std::span(handles).subspan(shift_);
  storage.Allocate(planned.data() + 1, planned.size() - 1);
  const std::uint64_t first_serial = parent_ != 0 ? storage.GetEntities().LastSerial() + 1 : 0;
  rows_->Build(storage, parent_ != 0 ? parent_ : kRootIndex, 0, planned);
  if (parent_ == 0) handles[1] = storage.GetEntities().HandleOf(kRootIndex);
  for (std::uint64_t& serial : image_.serials) serial += first_serial;
  storage.SetSerials(std::span(handles).subspan(1), image_.serials,
                     first_serial + image_.last_serial);
  for (const ImageColumn& column : image_.columns) FillColumn(column, handles, delay);
  for (std::size_t i = 0; i < image_.columns.size() && parent_ == 0; ++i)
    FillRootCells(image_.columns[i]);
  return handles;
}

void ImageRows::FillColumn(const ImageColumn& column, std::span<const Entity> handles,
                           double delay) {
  const ComponentStore& store = StoreOf(column);
  const bool has_references = HasReferences(*column.type);
  for (const ImageCell& saved : column.cells) {
    if (has_references) {
      BindReferences({*column.type, saved.value}, handles);
      RestoreStaleLinks({*column.type, saved.value}, parent_ != 0 ? &editor_.lasting : nullptr,
                        image_.time);
    }
    if (saved.entity == shift_) continue;
    const Entity entity = handles[saved.entity];
    const double expiry = saved.expiry == kRetired ? kRetired : saved.expiry + delay;
    store.type.MoveInstance(store.type.NextInstance(store.Find(IndexOf(entity)), expiry),
                            saved.value);
    if (expiry != kNever) editor_.lifetimes.Schedule({entity, &store}, expiry);
  }
}

void ImageRows::FillRootCells(const ImageColumn& column) {
  const ComponentStore& store = StoreOf(column);
  const Editor::Unannounced scope(editor_, true);
  std::vector<Arrival> ignored;
  for (const ImageCell& saved : column.cells) {
    if (saved.entity != 1) continue;
    store.type.MoveInstance(editor_.PlaceInstance(kRootIndex, store, saved.expiry, ignored),
                            saved.value);
    editor_.Toggle(kRootIndex, store, !saved.disabled);
  }
}

}  // namespace warren::detail
