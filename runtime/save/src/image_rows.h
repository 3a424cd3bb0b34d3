#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lifecycle/editor.h"
#include "warren/detail/world_image.h"

namespace warren::detail {

/// Puts an image's entities and components into the store, in the saved order. It runs no hooks.
class ImageRows {
 public:
  /// With a `parent` of 0, entity 1 is the root. It changes nothing that shows, and so may come
  /// before the world is emptied.
  ImageRows(Editor& editor, WorldImage& image, EntityIndex parent);

  /// About how many bytes the tables must grow by.
  std::size_t BytesToGrow() const { return rows_->BytesToGrow(parent_ == 0); }
  /// Moves from the image's values, and returns the handles by number. `delay` is added to its
  /// times. The root, if it is entity 1, has no children and none of the image's components.
  std::vector<Entity> Build(double delay);

 private:
  const ComponentStore& StoreOf(const ImageColumn& column) const {
    return *editor_.storage.Find(column.type->id);
  }
  void ChooseShapes(TreeSketch& sketch) const;
  void FillColumn(const ImageColumn& column, std::span<const Entity> handles, double delay);
  void FillRootCells(const ImageColumn& column);

  Editor& editor_;
  WorldImage& image_;
  EntityIndex parent_;
  /// By how much the image's numbers exceed the plan's, which has no root.
  std::uint32_t shift_;
  std::optional<RowPlan> rows_;
};

}  // namespace warren::detail
