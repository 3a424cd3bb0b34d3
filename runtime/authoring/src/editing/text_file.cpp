#include "editing/text_file.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace warren::authoring {
namespace {

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start <= text.size(); start += lines.back().size() + 1)
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  return lines;
}

std::string ToUtf16(std::string_view text, bool big_endian) {
  std::u16string units;
  utf8::unchecked::utf8to16(text.begin(), text.end(), std::back_inserter(units));
  std::string bytes;
  for (const char16_t unit : units) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit & 0xFFU);
    bytes += static_cast<char>(big_endian ? unit & 0xFFU : unit >> 8U);
  }
  return bytes;
}

/// `raw` is UTF-8 with its own line endings and byte order marks, which the offsets do not count.
std::string SpliceRaw(std::string_view raw, std::span<const Splice> splices) {
  const std::size_t first_break = std::min(raw.find_first_of("\r\n"), raw.size());
  const std::string_view rest = raw.substr(first_break);
  const std::string_view ending =
      rest.empty() ? "\n" : rest.substr(0, rest.starts_with("\r\n") ? 2 : 1);
  std::size_t at = 0;
  while (raw.substr(at).starts_with("\xEF\xBB\xBF")) at += 3;
  std::size_t offset = 0;
  const auto advance = [&](std::size_t to) {
    for (; offset < to; ++offset) at += raw.substr(at, 2) == "\r\n" ? 2 : 1;
    return at;
  };
  std::string out;
  std::size_t copied = 0;
  for (const Splice& splice : splices) {
    out += raw.substr(copied, advance(splice.begin) - copied);
    for (const char& c : splice.text) out += c == '\n' ? ending : std::string_view(&c, 1);
    copied = advance(splice.end);
  }
  return out += raw.substr(copied);
}

}  // namespace

TextFile::TextFile(const std::string& path, const std::string& bytes)
    : original_(bytes), bytes_(bytes), source_(path, bytes) {
  for (std::size_t i = 0, count = LinesOf(source_.Text()).size(); i < count; ++i)
    ancestry_.emplace_back(i);
}

void TextFile::Apply(std::span<const Splice> splices) {
  const bool big_endian = bytes_.starts_with("\xFE\xFF");
  bytes_ = big_endian || bytes_.starts_with("\xFF\xFE")
               ? ToUtf16(SpliceRaw(FromUtf16(bytes_, big_endian), splices), big_endian)
               : SpliceRaw(bytes_, splices);
  SourceFile next(source_.Path(), bytes_);
  ancestry_ = Trace(splices, next.Text());
  source_ = std::move(next);
}

TextFile::Ancestry TextFile::Trace(std::span<const Splice> splices, std::string_view next) const {
  const std::vector<std::string_view> old_lines = LinesOf(source_.Text());
  const std::vector<std::string_view> new_lines = LinesOf(next);
  Ancestry ancestry(new_lines.size());
  std::size_t added = 0;
  std::size_t removed = 0;
  std::size_t line = 0;
  for (std::size_t i = 0; i < old_lines.size(); ++i) {
    const auto start = static_cast<std::size_t>(old_lines[i].data() - source_.Text().data());
    for (; !splices.empty() && splices.front().end <= start; splices = splices.subspan(1)) {
      added += splices.front().text.size();
      removed += splices.front().end - splices.front().begin;
    }
    if (!splices.empty() && splices.front().begin < start) continue;
    const char* moved = next.data() + std::min(start + added - removed, next.size());
    while (line < new_lines.size() && new_lines[line].data() < moved) ++line;
    if (line < new_lines.size() && new_lines[line].data() == moved &&
        new_lines[line] == old_lines[i])
      ancestry[line++] = ancestry_[i];
  }
  return ancestry;
}

FileChange TextFile::Change() const {
  FileChange change = {source_.Path(), original_, bytes_};
  const SourceFile first(source_.Path(), original_);
  const std::vector<std::string_view> old_lines = LinesOf(first.Text());
  const std::vector<std::string_view> new_lines = LinesOf(source_.Text());
  FileChange::Hunk hunk = {1};
  for (std::size_t i = 0; i <= new_lines.size(); ++i) {
    const std::optional<std::size_t> kept = i < new_lines.size() ? ancestry_[i] : old_lines.size();
    if (!kept) {
      hunk.added.emplace_back(new_lines[i]);
      continue;
    }
    for (std::size_t gone = hunk.line - 1; gone < *kept; ++gone)
      hunk.removed.emplace_back(old_lines[gone]);
    if (hunk.removed != hunk.added) change.hunks.push_back(std::move(hunk));
    hunk = {static_cast<std::uint32_t>(*kept + 2)};
  }
  return change;
}

}  // namespace warren::authoring
