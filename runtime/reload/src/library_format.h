#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "warren/detail/envelope.h"
#include "warren/detail/text.h"

// The file of a `RELOADABLE` module's systems: a shared library, then a label that the loader
// ignores, then the label's size in ten digits. With the label, a file is judged before any of its
// code runs. The `warren` command writes it, and only a program of the same build reads it.
//
// The label is an envelope of lines: the library's CRC-32, the module's name, then the layouts.
// There, "\t<owner>\t<type>" starts a type, and each "<subject>\t<value>" is a fact about it.
namespace warren::reload {

inline constexpr detail::StoredFormat kLibraryLabel = {"WSYS", 1, "library of systems"};
inline constexpr std::size_t kLabelSizeDigits = 10;
inline constexpr std::size_t kMaxLibrarySize = std::size_t{4} << 30U;

inline std::string LabelLibrary(std::string library, std::string_view module,
                                std::string_view layouts) {
  std::string lines = std::to_string(detail::Crc32(library));
  lines.append("\n").append(module).append("\n").append(layouts);
  const std::string label = detail::SealEnvelope(kLibraryLabel, lines);
  const std::string size = std::to_string(label.size());
  library.append(label).append(kLabelSizeDigits - size.size(), '0').append(size);
  return library;
}

}  // namespace warren::reload
