#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Reads the debug information of a layout probe: DWARF, in an ELF, PE or Mach-O file.
namespace warren::command {

/// The kinds of entry that describe types, with DWARF's numbers.
enum class Tag : std::uint16_t {
  kArray = 0x01,
  kClass = 0x02,
  kEnumeration = 0x04,
  kParameter = 0x05,
  kMember = 0x0d,
  kPointer = 0x0f,
  kReference = 0x10,
  kStruct = 0x13,
  kFunctionType = 0x15,
  kTypedef = 0x16,
  kUnion = 0x17,
  kBase = 0x1c,
  kMemberPointer = 0x1f,
  kExtent = 0x21,
  kEnumerator = 0x28,
  kFunction = 0x2e,
  kTemplateType = 0x2f,
  kNamespace = 0x39,
  kRvalueReference = 0x42,
  kTemplatePack = 0x4107,
};

enum class Attribute : std::uint16_t {
  kName = 0x03,
  kByteSize = 0x0b,
  kBitOffset = 0x0c,
  kBitSize = 0x0d,
  kConstant = 0x1c,
  kUpperBound = 0x2f,
  kCount = 0x37,
  kMemberOffset = 0x38,
  kDeclaration = 0x3c,
  kSpecification = 0x47,
  kType = 0x49,
  kVirtuality = 0x4c,
  kDataBitOffset = 0x6b,
  kAlignment = 0x88,
};

struct DebugEntry {
  bool Has(Attribute attribute) const { return numbers.contains(attribute); }
  /// 0 when it is absent.
  std::uint64_t Number(Attribute attribute) const {
    return Has(attribute) ? numbers.at(attribute) : 0;
  }

  Tag tag = {};
  std::string name = {};
  /// A reference to another entry is that entry's offset.
  std::map<Attribute, std::uint64_t> numbers = {};
  const DebugEntry* parent = nullptr;
  std::vector<const DebugEntry*> children = {};
};

/// By offset.
using DebugInfo = std::map<std::uint64_t, DebugEntry>;

/// Nothing when the file has none that can be read, or Warren was built without libdwarf.
std::optional<DebugInfo> ReadDebugInfo(const std::string& path);

}  // namespace warren::command
