#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporter.h"
#include "warren/authoring.h"

namespace warren::authoring {

/// A stretch of a file that is neither space nor a comment.
struct Token {
  /// The punctuation or the sign that it starts with; `s` for a scalar.
  char kind;
  std::uint32_t begin;
  std::uint32_t end;
};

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
                                  Reporter& reporter, std::vector<Token>* tokens = nullptr);

/// yaml-cpp holds every token of a bracket that could be a key. This puts `---` before one that
/// opens the masked text, and returns what turns an offset in that into one in the file.
int MarkDocument(std::string& masked);

/// Restores a scalar that was parsed from masked text.
std::string Unmask(std::string_view scalar);

/// The message for input nested more than `max_nesting` deep.
std::string TooDeep(std::size_t max_nesting);
/// The message for aliases that repeat more than `max_alias_values`.
std::string TooRepetitive(std::size_t max_alias_values);

}  // namespace warren::authoring
