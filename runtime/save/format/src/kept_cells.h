#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "warren/detail/stored_types/type_table.h"
#include "warren/detail/world_image.h"
#include "warren/function_ref.h"

namespace warren::detail::save {

using Numbering = FunctionRef<std::uint32_t(Entity)>;

/// One entity's instances of a type, which are stored whole since the schema cannot hold them.
struct KeptRun {
  /// In the save's table.
  std::uint32_t type = 0;
  /// None when play removed the component.
  std::vector<OpaqueComponent> cells = {};
};

/// By entity number.
using KeptRuns = std::map<std::uint32_t, KeptRun>;

/// What an image's entities, or one of its templates, hold that the schema lacks, ready to be
/// written.
class KeptCells {
 public:
  KeptCells(const UnknownData& unknown, std::span<const ImageColumn> columns, Numbering number_of,
            TypeTable& types);

  void AddRemoval(std::uint32_t entity, std::string_view type, TypeTable& types);

  /// The runs of the type of that name, or null.
  const KeptRuns* Of(std::string_view name) const;
  /// The run of one entity, or null.
  const KeptRun* Of(std::string_view name, std::uint32_t entity) const;
  const std::map<std::string_view, KeptRuns>& ByName() const { return by_name_; }

 private:
  std::map<std::string_view, KeptRuns> by_name_;
};

}  // namespace warren::detail::save
