#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

// A DLL can import only from a file that it names, and a program can export only 65,535 symbols. So
// the build has a library of systems import from a DLL that does not exist, and these put in its
// place the addresses from the program's own symbol table.
namespace warren::platform {

/// Where each global symbol is, from the start of the loaded program.
using SymbolPlaces = std::unordered_map<std::string, std::uint32_t>;

/// Of the file of an EXE or a DLL. Empty if it has been stripped.
SymbolPlaces ReadSymbols(std::string_view file);

/// Rewrites the file of a DLL, for a program that is loaded at `base`. Returns a symbol that the
/// program lacks, or else nothing. A file that is no DLL is left for the system to refuse.
std::string BindToProgram(std::string& file, const SymbolPlaces& symbols, std::uintptr_t base);

}  // namespace warren::platform
