#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "warren/detail/world_image.h"
#include "warren/migration.h"
#include "warren/schema.h"

// The format of warren/formats/save.proto. It needs no world, so that tools can read saves too.
namespace warren::detail {

/// `image` was taken from a world. Fails on a value that would not load as it is.
Result<std::string> EncodeSave(const WorldImage& image);

struct SaveDecoding {
  /// The most that the values may take.
  std::size_t max_bytes = SIZE_MAX;
  /// How much of that is taken already, by the saves that hold this one.
  std::size_t spent_bytes = 0;
  Migrate migrate = {};
  /// What `migrate` is told, in place of the save's own.
  std::optional<std::uint32_t> game_version = {};
  /// Whether components of `transient` types are kept.
  bool with_transient = false;
};

/// Reads a save, which diagnostics call `file`, with every delta applied to its embedded template.
/// The schema must outlive the image.
Result<WorldImage> DecodeSave(std::string_view bytes, std::string_view file, const Schema& schema,
                              const SaveDecoding& options = {});

}  // namespace warren::detail
