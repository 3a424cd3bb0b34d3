#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "storage/storage.h"
#include "warren/detail/world_image.h"

namespace warren::detail {

class WorldState;

/// Puts an image's entities and components into storage, in the saved order. It runs no hooks.
class TreeBuilder {
 public:
  /// `delay` is added to the image's times. With a `parent` of 0, entity 1 is the root, which has
  /// no children and none of the image's components.
  TreeBuilder(WorldState& world, WorldImage& image, EntityIndex parent, double delay);

  /// Chooses the entities' tables, and returns about how many bytes those must grow by. It changes
  /// nothing that shows, and may come before the world is emptied.
  std::size_t Plan();
  /// Returns the handles, by number.
  std::vector<Entity> Build();

 private:
  ComponentStore& StoreOf(const ImageColumn& column) const;
  void ChooseTables();
  void PlaceRows();
  void FillColumn(const ImageColumn& column);
  void FillRootCell(ComponentStore& store, const ImageCell& cell);
  void LinkToAncestors();
  void OpenHoles();

  WorldState& world_;
  Storage& storage_;
  WorldImage& image_;
  EntityIndex parent_;
  double delay_;
  /// The number of the first entity that is created.
  std::uint32_t first_;
  /// These are by number.
  std::vector<Entity> handles_;
  std::vector<Table*> tables_;
  /// The saved tables that are rebuilt with their holes.
  std::vector<const ImageTable*> holed_;
};

}  // namespace warren::detail
