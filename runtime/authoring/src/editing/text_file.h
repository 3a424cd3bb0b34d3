#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "warren/template_edit.h"
#include "yaml/source_file.h"

namespace warren::authoring {

/// Text in place of a stretch of a `SourceFile`'s.
struct Splice {
  std::size_t begin;
  std::size_t end;
  std::string text;
};

/// A file that is being edited. It keeps its encoding, and each line's ending.
class TextFile {
 public:
  TextFile(const std::string& path, const std::string& bytes);

  const SourceFile& Source() const { return source_; }
  const std::string& Bytes() const { return bytes_; }
  /// They ascend, and do not overlap.
  void Apply(std::span<const Splice> splices);
  FileChange Change() const;

 private:
  /// For each line, the one that it was at first, unless it has changed.
  using Ancestry = std::vector<std::optional<std::size_t>>;

  Ancestry Trace(std::span<const Splice> splices, std::string_view next) const;

  const std::string original_;
  std::string bytes_;
  SourceFile source_;
  Ancestry ancestry_;
};

}  // namespace warren::authoring
