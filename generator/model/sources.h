#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warren/result.h"

namespace warren::generator {

struct BuiltInFile {
  std::string_view name;
  std::string_view text;
};

/// Warren's own schemas and options, compiled into the tools.
std::span<const BuiltInFile> BuiltInFiles();

/// A `.proto` or `.options` file.
struct Source {
  enum class Origin : std::uint8_t { kMissing, kBuiltIn, kDisk };

  Origin origin = Origin::kMissing;
  /// Where it is on the disk, or else the name that it is imported by.
  std::string path = {};
  std::string text = {};
  /// Why a file that exists could not be read.
  Status failure = {};
  /// The offset of each line in `text`.
  std::vector<std::size_t> line_starts = {};
};

/// A span of one line, as protobuf counts: from 0, in bytes, with a tab stop every 8 columns.
struct Place {
  const Source* source = nullptr;
  /// Negative for the file as a whole.
  int line = -1;
  int column = 0;
  /// Negative for the rest of the line.
  int end_column = -1;
};

SourceLocation Locate(const Place& place);

/// Finds files by the names that they are imported by: built-in ones first, then under each root.
class Sources {
 public:
  explicit Sources(std::vector<std::string> roots,
                   std::span<const BuiltInFile> built_ins = BuiltInFiles())
      : roots_(std::move(roots)), built_ins_(built_ins) {}

  /// Reads each file once. The result lasts as long as this object, even if that is moved.
  const Source& Open(const std::string& name);

  /// The `.options` file beside a schema.
  const Source& OpenOptionsOf(const Source& schema);

  /// Every file that was read from the disk, sorted.
  std::vector<std::string> PathsRead() const;

  /// Every schema that was asked for, by name.
  const std::map<std::string, Source>& Schemas() const { return schemas_; }

 private:
  std::vector<std::string> roots_;
  std::span<const BuiltInFile> built_ins_;
  std::map<std::string, Source> schemas_;
  std::map<std::string, Source> options_;
  /// The folders that were searched for `.options` files, and those files by their schema's stem.
  std::set<std::string> searched_;
  std::map<std::string, std::string> options_paths_;
};

/// `a/b` for `a/b.proto`.
std::string_view WithoutProtoExtension(std::string_view name);

}  // namespace warren::generator
