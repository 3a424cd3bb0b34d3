#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "excerpts.h"
#include "spawning/rebase.h"
#include "warren/detail/world_image.h"

namespace warren::detail {

class WorldState;

/// Ties the entities of a save to the world's templates as they are now.
class TemplateLink {
 public:
  /// Changes nothing. Warns of the templates that a delta needs and the world lacks, and of
  /// guesses.
  TemplateLink(WorldState& world, WorldImage& image, Status& warnings);

  /// The most entities that `Apply` creates, and about the most memory that it takes.
  std::size_t MostAdded() const;
  std::size_t MostBytes() const;
  /// Gives the entities their origins and, in a delta, the templates' edits. It runs no hooks.
  /// `handles` is by number.
  void Apply(std::span<const Entity> handles);

 private:
  struct Source {
    /// These are null when the world has no template of that name.
    Prefab* saved = nullptr;
    const WorldPrefab* current = nullptr;
    NodeMatch match = {};
    /// For an excerpt: the node numbers of the image's entities, and what the rebase leads to.
    std::vector<std::uint32_t> members = {};
    std::optional<Counterpart> counterpart = {};
    /// By node number.
    std::vector<bool> witnesses = {};
    /// Empty when there is nothing to follow.
    std::optional<Rebase> rebase = {};
    /// The numbers of the saved nodes that have no successor, and were not bygone already.
    std::vector<std::uint32_t> dropped = {};
    /// By node number, the names of the saved node's components that its successor lacks.
    std::map<std::uint32_t, std::set<std::string_view>> dropped_types = {};
  };

  void Match(Source& source) const;
  void Compare(Source& source, const UnknownData& unknown, Status& warnings);
  void GiveOrigins();
  /// These note what play took away, of what only another version of the template has.
  void Bury(const Source& source, std::span<const std::uint32_t> numbers, std::uint32_t spawn);
  void NoteRemovals();
  Rebase::Spared FindSpared() const;
  void ForgetSpentRemovals();
  EntityIndex EntityOf(Entity number) const { return IndexOf(handles_[number.Bits()]); }

  WorldState& world_;
  WorldImage& image_;
  /// Indexed as `ImageOrigin::source` is.
  std::vector<Source> sources_;
  /// By spawn and source, the numbers of the entities whose template has changed.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> spawns_;
  std::span<const Entity> handles_;
  std::uint32_t first_spawn_ = 0;
};

}  // namespace warren::detail
