#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "warren/detail/json.h"
#include "warren/detail/world_image.h"
#include "warren/schema.h"

namespace warren::authoring {

using detail::Json;

/// Describes the parts of a save for people.
class SaveReading {
 public:
  /// Each value that is described, by its path, such as `Health.points`.
  using Facts = std::vector<std::pair<std::string, Json>>;

  static Result<SaveReading> Open(const Schema& schema, const std::string& file);

  const detail::WorldImage& Image() const { return image_; }
  /// Unique. A segment is the entity's name, or else its template's, or else `_`; and then `[n]`
  /// for the nth namesake after the first. Far down, `#n` stands for the path of the nth entity.
  const std::string& PathOf(std::uint32_t entity) const { return paths_[entity]; }

  Json DescribeEntity(std::uint32_t entity, Facts* facts = nullptr) const;
  Json DescribeEvent(const detail::ImageEvent& event) const;

 private:
  /// One instance of a component: a cell of a type, or else an opaque one.
  struct Held {
    const TypeInfo* type = nullptr;
    const detail::ImageCell* cell = nullptr;
    const detail::OpaqueComponent* opaque = nullptr;
  };

  SaveReading(const Schema& schema, detail::WorldImage image);

  std::string SegmentOf(std::uint32_t entity) const;
  std::string_view NameOf(const Held& held) const;
  Json Paths(const std::vector<Entity>& entities) const;
  Json DescribeOpaque(const detail::OpaqueValue& value) const;
  Json DescribeValue(ConstView value, const std::string& label, Facts* facts) const;
  Json DescribeHeld(const Held& held, const std::string& label, Facts* facts) const;

  const Schema* schema_;
  detail::WorldImage image_;
  /// These are by entity number.
  std::vector<std::vector<Held>> held_;
  std::vector<std::string> paths_;
};

}  // namespace warren::authoring
