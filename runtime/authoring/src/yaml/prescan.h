#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "reporter.h"

namespace warren::authoring {

struct Prescanned {
  /// The text to give yaml-cpp. Every byte is at its original offset.
  std::string masked;
  /// The innermost bracket that is never closed, which explains a parse error.
  std::optional<Place> open_bracket;
};

/// A lexical pass before yaml-cpp, for what that library misreads, explains badly or is slow to
/// refuse. It reports tab indentation, unclosed quotes and brackets nested too deeply, and then
/// returns nothing. It masks the punctuation of `<% %>`, and JSON's comments and surrogate pairs.
std::optional<Prescanned> Prescan(const SourceFile& file, std::size_t max_nesting,
                                  Reporter& reporter);

/// Restores a scalar that was parsed from masked text.
std::string Unmask(std::string_view scalar);

/// The message for input nested more than `max_nesting` deep.
std::string TooDeep(std::size_t max_nesting);

}  // namespace warren::authoring
