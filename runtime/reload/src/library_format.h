#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

#include "warren/envelope.h"
#include "warren/text.h"

// The file of a `RELOADABLE` module's systems: a shared library, then a label that the loader
// ignores, then the label's size in ten digits. With the label, a file is judged before any of its
// code runs. The `warren` command writes it, and only a program of the same build reads it.
//
// The label is an envelope of lines: the library's CRC-32, the module's name, then the layouts.
// There, "\t<owner>\t<type>" starts a type, and each "<subject>\t<value>" is a fact about it.
namespace warren::reload {

inline constexpr StoredFormat kLibraryLabel = {"WSYS", 1, "library of systems"};
inline constexpr std::size_t kLabelSizeDigits = 10;
inline constexpr std::size_t kMaxLibraryBytes = std::size_t{2} << 30U;

/// Removes and returns the text before the first `separator`, or all of it.
inline std::string_view TakeUpTo(char separator, std::string_view& text) {
  const std::string_view start = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), start.size() + 1));
  return start;
}

inline std::string LabelLibrary(std::string library, std::string_view module,
                                std::string_view layouts) {
  std::string lines = std::to_string(Crc32(library));
  lines.append("\n").append(module).append("\n").append(layouts);
  const std::string label = SealEnvelope(kLibraryLabel, lines);
  const std::string size = std::to_string(label.size());
  library.append(label).append(kLabelSizeDigits - size.size(), '0').append(size);
  return library;
}

/// The label's lines after the checksum. Empty unless the whole file is as the build wrote it.
inline std::string_view OpenLabel(std::string_view file) {
  if (file.size() < kLabelSizeDigits) return {};
  const std::size_t end = file.size() - kLabelSizeDigits;
  std::size_t size = 0;
  std::from_chars(file.data() + end, file.data() + file.size(), size);
  if (size > end) return {};
  const auto label = OpenEnvelope(kLibraryLabel, file.substr(end - size, size), {});
  if (!label) return {};
  std::string_view lines = label->payload;
  const bool whole = TakeUpTo('\n', lines) == std::to_string(Crc32(file.substr(0, end - size)));
  return whole ? lines : std::string_view();
}

}  // namespace warren::reload
