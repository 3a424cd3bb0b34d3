#pragma once

#include <cstdint>
#include <string>

namespace warren {

enum class Severity : std::uint8_t { kError, kWarning };

/// A place in a text file. Lines and columns count from 1, columns in characters; 0 is unknown.
struct SourceLocation {
  std::string file = {};
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  /// How many characters the caret underlines.
  std::uint32_t length = 0;
  /// The whole source line, without its line ending.
  std::string text = {};
};

/// One fault, with its fix. Every code has a row in the manual.
struct Diagnostic {
  /// Such as "W0203".
  std::string code = {};
  /// What is wrong, and the fix.
  std::string message = {};
  SourceLocation location = {};
  Severity severity = Severity::kError;

  /// `file:line:column: error: message [code]`, then the source line with a caret, without a final
  /// newline. Unknown parts of the location are left out. `colour` adds terminal escapes.
  std::string ToString(bool colour = false) const;
};

}  // namespace warren
