#include "generator/model/sources.h"

#include <algorithm>

#include "generator/model/strings.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/platform/folders.h"

namespace warren::generator {
namespace {

constexpr std::size_t kMaxSourceSize = std::size_t{64} << 20;

void SetText(Source& source, std::string text) {
  source.text = std::move(text);
  source.line_starts = {0};
  for (std::size_t i = 0; i < source.text.size(); ++i) {
    if (source.text[i] == '\n') source.line_starts.push_back(i + 1);
  }
}

bool ReadIfPresent(const std::string& path, Source& source) {
  if (!platform::Exists(path)) return false;
  source.origin = Source::Origin::kDisk;
  source.path = path;
  Result<std::string> text = platform::ReadFile(path, kMaxSourceSize);
  if (!text) {
    source.failure.Add(text);
  } else if (text->find('\0') != std::string::npos) {
    source.failure.Add(Diagnostic{
        "W0102", "the file has zero bytes in it, as UTF-16 does; save it as UTF-8", {path}});
  } else {
    SetText(source, std::move(*text));
  }
  return true;
}

/// Nanopb ends a line at a lone carriage return too, which protoc does not.
bool ReadOptionsIfPresent(const std::string& path, Source& source) {
  if (!ReadIfPresent(path, source)) return false;
  std::string text = std::move(source.text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  SetText(source, std::move(text));
  return true;
}

std::uint32_t CharactersBefore(std::string_view line, int protobuf_column) {
  std::uint32_t characters = 0;
  int column = 0;
  for (const char c : line) {
    if (column >= protobuf_column) break;
    column += c == '\t' ? 8 - column % 8 : 1;
    const bool continues_character = (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
    if (!continues_character) ++characters;
  }
  return characters;
}

}  // namespace

SourceLocation Locate(const Place& place) {
  if (place.source == nullptr) return {};
  SourceLocation location = {.file = place.source->path};
  if (place.line < 0) return location;
  const auto line = static_cast<std::uint32_t>(place.line);
  location.line = line + 1;
  location.column = static_cast<std::uint32_t>(place.column) + 1;
  if (line >= place.source->line_starts.size()) return location;

  std::string_view text = place.source->text;
  text.remove_prefix(place.source->line_starts[line]);
  text = text.substr(0, text.find_first_of("\r\n"));
  const std::uint32_t start = CharactersBefore(text, place.column);
  const std::uint32_t end =
      CharactersBefore(text, place.end_column < 0 ? INT32_MAX : place.end_column);
  location.text = text;
  location.column = start + 1;
  location.length = std::max(end, start + 1) - start;
  return location;
}

const Source& Sources::Open(const std::string& name) {
  const auto [entry, is_new] = schemas_.try_emplace(name);
  Source& source = entry->second;
  if (!is_new) return source;
  source.path = name;
  for (const BuiltInFile& file : built_ins_) {
    if (file.name != name) continue;
    source.origin = Source::Origin::kBuiltIn;
    SetText(source, std::string(file.text));
    return source;
  }
  for (const std::string& root : roots_) {
    const platform::Path path = platform::Path(root) / name;
    if (ReadIfPresent(path.Normal().Text(), source)) break;
  }
  return source;
}

const Source& Sources::OpenOptionsOf(const Source& schema) {
  const auto [entry, is_new] = options_.try_emplace(schema.path);
  if (!is_new || schema.origin != Source::Origin::kDisk) return entry->second;
  constexpr std::string_view kExtension = ".options";
  const std::string stem(WithoutProtoExtension(schema.path));
  if (ReadOptionsIfPresent(Cat(stem, kExtension), entry->second)) return entry->second;

  // The extension may be in another case.
  const std::string folder = stem.substr(0, stem.rfind('/') + 1);
  if (searched_.insert(folder).second) {
    for (const platform::Path& entry_path : platform::EntriesOf(folder + ".").paths) {
      const std::string path = folder + entry_path.Name();
      if (!platform::HasExtension(path, kExtension)) continue;
      options_paths_[path.substr(0, path.size() - kExtension.size())] = path;
    }
  }
  if (options_paths_.contains(stem)) ReadOptionsIfPresent(options_paths_[stem], entry->second);
  return entry->second;
}

std::vector<std::string> Sources::PathsRead() const {
  std::vector<std::string> paths;
  for (const auto* files : {&schemas_, &options_}) {
    for (const auto& [name, source] : *files) {
      if (source.origin == Source::Origin::kDisk) paths.push_back(source.path);
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string_view WithoutProtoExtension(std::string_view name) {
  constexpr std::string_view kExtension = ".proto";
  if (platform::HasExtension(name, kExtension)) name.remove_suffix(kExtension.size());
  return name;
}

}  // namespace warren::generator
