#include "yaml/source_file.h"

#include <algorithm>
#include <utility>

#include "text.h"
#include "warren/detail/text.h"

namespace warren::authoring {
namespace {

constexpr std::size_t kBlockSize = 1024;
constexpr std::size_t kLongestQuotedLine = 500;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void AppendUtf8(std::uint32_t point, std::string& text) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  const unsigned tail = 1U + (point >= 0x800 ? 1U : 0U) + (point >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xFF80U >> tail) | (point >> (6 * tail)));
  for (unsigned i = tail; i-- > 0;) text += static_cast<char>(0x80U | ((point >> (6 * i)) & 0x3FU));
}

// A lone surrogate or an odd last byte comes out as bad UTF-8, which FindBadByte then locates.
std::string FromUtf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    const std::uint32_t first = static_cast<unsigned char>(bytes[at]);
    const std::uint32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first << 8U) | second : (second << 8U) | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t point = unit(at);
    if (point >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      point = 0x10000 + ((point & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    AppendUtf8(point, text);
  }
  if (bytes.size() % 2 != 0) text += '\xFF';
  return text;
}

std::string Normalise(std::string_view bytes) {
  std::string converted;
  if (bytes.size() >= 2) {
    const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes[0] == '\0';
    if (big_endian || bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') {
      converted = FromUtf16(bytes, big_endian);
      bytes = converted;
    }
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

std::size_t CountCharacters(std::string_view text) {
  return text.size() -
         static_cast<std::size_t>(std::count_if(text.begin(), text.end(), IsContinuationByte));
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string_view bytes)
    : path_(std::move(path)), text_(Normalise(bytes)), json_(Lowercase(path_).ends_with(".json")) {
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
  for (std::size_t at = 0; at < text_.size();) {
    const auto byte = static_cast<unsigned char>(text_[at]);
    std::size_t size = 1;
    if (byte >= 0x80) {
      while (at + size < text_.size() && IsContinuationByte(text_[at + size])) ++size;
      if (!detail::IsValidUtf8(Text().substr(at, size))) return at;
    } else if (byte < ' ' && byte != '\n' && byte != '\t') {
      return at;
    }
    at += size;
  }
  return std::nullopt;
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
  const auto is_control = [](char c) { return c != '\t' && static_cast<unsigned char>(c) < ' '; };
  if (text.size() <= kLongestQuotedLine && detail::IsValidUtf8(text) &&
      std::none_of(text.begin(), text.end(), is_control)) {
    location.text = text;
  }
  return location;
}

}  // namespace warren::authoring
