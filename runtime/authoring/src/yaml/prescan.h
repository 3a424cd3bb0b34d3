#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "reporter.h"
#include "warren/authoring.h"

namespace warren::authoring {

struct Prescanned {
  /// The text to give yaml-cpp. Every byte is at its original offset.
  std::string masked;
  /// The innermost bracket that is never closed, which explains a parse error.
  std::optional<Place> open_bracket;
  /// The first comment that looks like a value, as `#ff8800}` does, and hides a closing bracket.
  std::optional<Place> hiding_comment;
};

/// A lexical pass before yaml-cpp, for what that library misreads, explains badly or is slow to
/// refuse. It reports tab indentation, unclosed quotes and input past a limit, and then
/// returns nothing. It masks the punctuation of `<% %>`, JSON's comments, and what yaml-cpp gets
/// wrong.
std::optional<Prescanned> Prescan(const SourceFile& file, const TemplateLimits& limits,
                                  Reporter& reporter);

/// Restores a scalar that was parsed from masked text.
std::string Unmask(std::string_view scalar);

/// The message for input nested more than `max_nesting` deep.
std::string TooDeep(std::size_t max_nesting);
/// The message for aliases that repeat more than `max_alias_values`.
std::string TooRepetitive(std::size_t max_alias_values);

}  // namespace warren::authoring
