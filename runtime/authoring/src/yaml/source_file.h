#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warren/diagnostic.h"

namespace warren::authoring {

/// A lone surrogate or an odd last byte comes out as bad UTF-8, which `FindBadByte` then locates.
std::string FromUtf16(std::string_view bytes, bool big_endian);

/// A text file as UTF-8 with `\n` line endings and no byte order mark. It is taken to be UTF-8
/// already, unless it starts with the mark of UTF-16.
class SourceFile {
 public:
  SourceFile(std::string path, std::string_view bytes);

  const std::string& Path() const { return path_; }
  std::string_view Text() const { return text_; }
  bool IsJson() const { return json_; }

  /// The offset of the first byte that is not text: bad UTF-8, or a control character.
  std::optional<std::size_t> FindBadByte() const;

  std::uint32_t Line(std::size_t offset) const;
  /// `offset` and `length` are in bytes of `Text()`.
  SourceLocation Locate(std::size_t offset, std::size_t length) const;

 private:
  std::size_t CharactersBefore(std::size_t offset) const;

  std::string path_;
  std::string text_;
  bool json_;
  std::vector<std::uint32_t> line_starts_;
  /// The characters before each block of bytes, so a column on a very long line is found quickly.
  std::vector<std::uint32_t> block_characters_;
};

/// A stretch of a file, in bytes.
struct Place {
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  std::uint32_t Line() const { return file->Line(offset); }
};

}  // namespace warren::authoring
