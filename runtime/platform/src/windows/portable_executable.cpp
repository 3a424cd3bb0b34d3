#include "portable_executable.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "win32.h"

namespace warren::platform {
namespace {

/// As in tools/cmake/WarrenImportsScript.cmake.
constexpr std::string_view kStandIn = "warren-running-program.dll";

/// Reads a file that may be cut short. Whatever is past its end is zero.
class Image {
 public:
  explicit Image(std::string_view file) : file_(file) {
    const auto start = static_cast<std::size_t>(At<IMAGE_DOS_HEADER>(0).e_lfanew);
    if (At<DWORD>(start) != IMAGE_NT_SIGNATURE) return;
    headers = At<IMAGE_NT_HEADERS>(start);
    const std::size_t first = start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) +
                              headers.FileHeader.SizeOfOptionalHeader;
    for (std::size_t i = 0; i < headers.FileHeader.NumberOfSections; ++i) {
      sections.push_back(At<IMAGE_SECTION_HEADER>(first + i * sizeof(IMAGE_SECTION_HEADER)));
    }
  }

  template <class T>
  T At(std::size_t offset) const {
    T value = {};
    if (offset < file_.size() && sizeof value <= file_.size() - offset) {
      std::memcpy(&value, file_.data() + offset, sizeof value);
    }
    return value;
  }

  std::string TextAt(std::size_t offset, std::size_t most = std::string_view::npos) const {
    const std::string_view rest = file_.substr(std::min(offset, file_.size()), most);
    return std::string(rest.substr(0, rest.find('\0')));
  }

  /// Where the file has what is loaded at this distance from the start.
  std::size_t OffsetOf(std::uint64_t place) const {
    for (const IMAGE_SECTION_HEADER& section : sections) {
      const std::uint64_t within = place - section.VirtualAddress;
      if (within < section.SizeOfRawData) return section.PointerToRawData + within;
    }
    return file_.size();
  }

  IMAGE_NT_HEADERS headers = {};
  std::vector<IMAGE_SECTION_HEADER> sections;

 private:
  std::string_view file_;
};

}  // namespace

SymbolPlaces ReadSymbols(std::string_view file) {
  const Image image(file);
  const std::size_t table = image.headers.FileHeader.PointerToSymbolTable;
  const std::size_t count = image.headers.FileHeader.NumberOfSymbols;
  const std::size_t long_names = table + count * IMAGE_SIZEOF_SYMBOL;
  SymbolPlaces places;
  for (std::size_t at = table; at < long_names && at < file.size();) {
    const auto symbol = image.At<IMAGE_SYMBOL>(at);
    const auto section = static_cast<std::size_t>(symbol.SectionNumber - 1);
    if (symbol.StorageClass == IMAGE_SYM_CLASS_EXTERNAL && section < image.sections.size()) {
      places[symbol.N.Name.Short != 0 ? image.TextAt(at, sizeof symbol.N)
                                      : image.TextAt(long_names + symbol.N.Name.Long)] =
          image.sections[section].VirtualAddress + symbol.Value;
    }
    at += (std::size_t{1} + symbol.NumberOfAuxSymbols) * IMAGE_SIZEOF_SYMBOL;
  }
  return places;
}

std::string BindToProgram(std::string& file, const SymbolPlaces& symbols, std::uintptr_t base) {
  using Import = IMAGE_IMPORT_DESCRIPTOR;
  const Image image(file);
  const std::size_t first = image.OffsetOf(
      image.headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
  const auto write = [&](std::size_t at, const auto& value) {
    if (at + sizeof value <= file.size()) std::memcpy(&file[at], &value, sizeof value);
  };
  // The other imports close up, so that the system never looks for the stand-in.
  std::size_t kept = first;
  for (std::size_t at = first; image.At<Import>(at).Name != 0; at += sizeof(Import)) {
    const auto from = image.At<Import>(at);
    if (image.TextAt(image.OffsetOf(from.Name)) != kStandIn) {
      write(kept, from);
      kept += sizeof from;
      continue;
    }
    // Each slot starts as the place of a name, and is to hold an address.
    for (std::size_t slot = image.OffsetOf(from.FirstThunk); image.At<std::uintptr_t>(slot) != 0;
         slot += sizeof base) {
      std::string name = image.TextAt(image.OffsetOf(image.At<std::uintptr_t>(slot)) +
                                      offsetof(IMAGE_IMPORT_BY_NAME, Name));
      const auto found = symbols.find(name);
      if (found == symbols.end()) return name;
      write(slot, base + found->second);
    }
  }
  write(kept, Import{});
  return {};
}

}  // namespace warren::platform
