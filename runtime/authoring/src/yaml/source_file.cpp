#include "yaml/source_file.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "text.h"
#include "warren/platform/folders.h"
#include "warren/text.h"

namespace warren::authoring {
namespace {

constexpr std::size_t kBlockSize = 1024;
constexpr std::size_t kLongestQuotedLine = 500;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string Normalise(std::string_view bytes) {
  std::string converted;
  if (const bool big_endian = bytes.starts_with("\xFE\xFF");
      big_endian || bytes.starts_with("\xFF\xFE")) {
    converted = FromUtf16(bytes, big_endian);
    bytes = converted;
  }
  while (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
    } else if (i + 1 == bytes.size() || bytes[i + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

bool IsControl(char c) { return c != '\t' && c != '\n' && static_cast<unsigned char>(c) < ' '; }

std::size_t CountCharacters(std::string_view text) {
  return text.size() -
         static_cast<std::size_t>(std::count_if(text.begin(), text.end(), IsContinuationByte));
}

}  // namespace

std::string FromUtf16(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    units +=
        static_cast<char16_t>(static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) << 8U |
                              static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]));
  }
  std::string text;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  } catch (const utf8::exception&) {
    return text + '\xFF';
  }
  if (bytes.size() % 2 != 0) text += '\xFF';
  return text;
}

SourceFile::SourceFile(std::string path, std::string_view bytes)
    : path_(std::move(path)),
      text_(Normalise(bytes)),
      json_(platform::HasExtension(path_, ".json") || platform::HasExtension(path_, ".prefab")) {
  line_starts_.push_back(0);
  for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
  }
  std::size_t characters = 0;
  for (std::size_t at = 0; at <= text_.size(); at += kBlockSize) {
    block_characters_.push_back(static_cast<std::uint32_t>(characters));
    characters += CountCharacters(Text().substr(at, kBlockSize));
  }
}

std::optional<std::size_t> SourceFile::FindBadByte() const {
  const auto bad =
      std::find_if(text_.begin(), utf8::find_invalid(text_.begin(), text_.end()), IsControl);
  if (bad == text_.end()) return std::nullopt;
  return bad - text_.begin();
}

std::uint32_t SourceFile::Line(std::size_t offset) const {
  return static_cast<std::uint32_t>(
      std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - line_starts_.begin());
}

std::size_t SourceFile::CharactersBefore(std::size_t offset) const {
  const std::size_t block = offset / kBlockSize;
  return block_characters_[block] +
         CountCharacters(Text().substr(block * kBlockSize, offset % kBlockSize));
}

SourceLocation SourceFile::Locate(std::size_t offset, std::size_t length) const {
  offset = std::min(offset, text_.size());
  const std::uint32_t line = Line(offset);
  const std::size_t start = line_starts_[line - 1];
  const std::size_t end = line < line_starts_.size() ? line_starts_[line] - 1 : text_.size();
  const std::size_t before = CharactersBefore(offset);
  SourceLocation location = {
      .file = path_,
      .line = line,
      .column = static_cast<std::uint32_t>(before - CharactersBefore(start) + 1),
      .length =
          static_cast<std::uint32_t>(CharactersBefore(std::min(offset + length, end)) - before)};
  const std::string_view text = Text().substr(start, end - start);
  if (text.size() <= kLongestQuotedLine && IsValidUtf8(text) &&
      std::none_of(text.begin(), text.end(), IsControl)) {
    location.text = text;
  }
  return location;
}

}  // namespace warren::authoring
