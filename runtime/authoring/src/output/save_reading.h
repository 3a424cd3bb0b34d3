#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "warren/detail/world_image.h"
#include "warren/json.h"
#include "warren/schema.h"

namespace warren::authoring {

/// A world time without its noise: the shortest decimal within about a millionth of it, and 5 ms.
/// Lifetimes and delays end a millionth early, and frame times are floats.
double RoundedTime(double time);

/// Describes the parts of a save for people.
class SaveReading {
 public:
  /// A value that is described.
  struct Fact {
    /// Its path, such as `Health.points`.
    std::string label;
    Json value;
    /// The stored number, when `value` is a rounded time; otherwise null.
    Json exact = {};
  };
  using Facts = std::vector<Fact>;

  static Result<SaveReading> Open(const Schema& schema, const std::string& file);

  const detail::WorldImage& Image() const { return image_; }
  /// Unique. A segment is the entity's name, or else its template's, or else `_`; and then `[n]`
  /// for the nth namesake after the first. Far down, `#n` stands for the path of the nth entity.
  const std::string& PathOf(std::uint32_t entity) const { return paths_[entity]; }
  /// The last segment of that, without its `[n]`.
  std::string SegmentOf(std::uint32_t entity) const;
  /// Empty when no template made it.
  std::string_view TemplateOf(std::uint32_t entity) const;

  Json DescribeEntity(std::uint32_t entity, Facts* facts = nullptr) const;
  /// Its time is rounded, unless `exact`.
  Json DescribeEvent(const detail::ImageEvent& event, bool exact = false) const;

 private:
  /// One instance of a component: a cell of a type, or else an opaque one.
  struct Held {
    const TypeInfo* type = nullptr;
    const detail::ImageCell* cell = nullptr;
    const detail::OpaqueComponent* opaque = nullptr;
  };

  SaveReading(const Schema& schema, detail::WorldImage image);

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
