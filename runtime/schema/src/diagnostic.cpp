#include "warren/diagnostic.h"

#include <algorithm>
#include <string_view>

namespace warren {
namespace {

// A minified file is one long line, so only this many characters around the caret are shown.
constexpr std::size_t kContext = 100;
constexpr std::size_t kGutterWidth = 5;

constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kRed = "\x1b[1;31m";
constexpr std::string_view kMagenta = "\x1b[1;35m";
constexpr std::string_view kGreen = "\x1b[1;32m";

std::string Paint(const std::string& text, std::string_view escape, bool colour) {
  return colour ? std::string(escape) + text + "\x1b[0m" : text;
}

std::string Place(const SourceLocation& location) {
  std::string place = location.file;
  if (location.line != 0) {
    if (!place.empty()) place += ':';
    place += std::to_string(location.line);
    if (location.column != 0) place += ':' + std::to_string(location.column);
  }
  return place;
}

std::string_view TakeCharacter(std::string_view& text) {
  std::size_t size = 1;
  while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) ++size;
  const std::string_view character = text.substr(0, size);
  text.remove_prefix(size);
  return character;
}

std::string Excerpt(const SourceLocation& location, bool colour) {
  const std::size_t column = location.column;
  const std::size_t first = column > kContext ? column - kContext : 1;
  std::string shown = first > 1 ? "..." : "";
  std::string indent(shown.size(), ' ');
  std::string caret;
  std::string_view rest = location.text;
  for (std::size_t at = 1; !rest.empty() && at < first + 2 * kContext; ++at) {
    const std::string_view character = TakeCharacter(rest);
    if (at < first) continue;
    const auto lead = static_cast<unsigned char>(character[0]);
    const bool control = (lead < ' ' && lead != '\t') || lead == 0x7F;
    shown += control ? "?" : character;
    // Terminals give kana, kanji and hangul two cells.
    const std::size_t cells = lead >= 0xE3 && lead <= 0xED ? 2 : 1;
    if (at < column) {
      indent.append(cells, lead == '\t' ? '\t' : ' ');
    } else if (at < column + location.length) {
      caret.append(cells, '~');
    }
  }
  if (!rest.empty()) shown += "...";

  const std::string number = std::to_string(location.line);
  const std::size_t width = std::max(kGutterWidth, number.size());
  std::string excerpt = '\n' + std::string(width - number.size(), ' ') + number + " | " + shown;
  if (column == 0) return excerpt;
  caret.replace(0, 1, 1, '^');
  return excerpt + '\n' + std::string(width, ' ') + " | " + indent + Paint(caret, kGreen, colour);
}

}  // namespace

std::string Diagnostic::ToString(bool colour) const {
  std::string text = Place(location);
  if (!text.empty()) text = Paint(text + ':', kBold, colour) + ' ';
  text += severity == Severity::kError ? Paint("error:", kRed, colour)
                                       : Paint("warning:", kMagenta, colour);
  text += ' ' + message;
  if (!code.empty()) text += " [" + code + ']';
  if (location.line != 0 && !location.text.empty()) text += Excerpt(location, colour);
  return text;
}

}  // namespace warren
