#include "tools/warren/layouts/debug_info.h"

#include <utility>

namespace warren::command {
namespace {

/// Reads little-endian data. Past the end it gives zeros, and is no longer `Good`.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes, std::uint64_t start = 0) : bytes_(bytes) { Take(start); }

  bool Good() const { return good_; }
  bool AtEnd() const { return at_ == bytes_.size(); }
  std::size_t Offset() const { return at_; }
  void Fail() {
    good_ = false;
    at_ = bytes_.size();
  }

  std::string_view Take(std::uint64_t size) {
    if (size <= bytes_.size() - at_) return bytes_.substr(std::exchange(at_, at_ + size), size);
    Fail();
    return {};
  }
  std::uint64_t Fixed(std::size_t size) {
    std::uint64_t number = 0;
    unsigned shift = 0;
    for (const char byte : Take(size)) {
      number |= std::uint64_t{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
    }
    return number;
  }
  /// LEB128.
  std::uint64_t Varying(bool is_signed = false) {
    std::uint64_t number = 0;
    for (unsigned shift = 0;;) {
      const std::uint64_t byte = Fixed(1);
      if (shift < 64) number |= (byte & 0x7fU) << shift;
      shift += 7;
      if ((byte & 0x80U) != 0) continue;
      const bool negative = is_signed && shift < 64 && (byte & 0x40U) != 0;
      return negative ? number | (~std::uint64_t{0} << shift) : number;
    }
  }
  std::string_view Text() {
    const std::string_view text = Take(bytes_.find('\0', at_) - at_);
    Take(1);
    return text;
  }

 private:
  std::string_view bytes_;
  std::size_t at_ = 0;
  bool good_ = true;
};

using Sections = std::map<std::string_view, std::string_view>;

Sections ReadSections(std::string_view object) {
  constexpr std::size_t kHeaderSize = 64;
  if (!object.starts_with("\177ELF\2\1")) return {};
  const std::uint64_t table = Cursor(object, 0x28).Fixed(8);
  const auto contents = [&](std::uint64_t section) {
    Cursor header(object, table + section * kHeaderSize + 0x18);
    Cursor start(object, header.Fixed(8));
    return start.Take(header.Fixed(8));
  };
  const std::string_view names = contents(Cursor(object, 0x3e).Fixed(2));
  Sections sections;
  for (std::uint64_t i = Cursor(object, 0x3c).Fixed(2); i-- > 0;) {
    sections[Cursor(names, Cursor(object, table + i * kHeaderSize).Fixed(4)).Text()] = contents(i);
  }
  return sections;
}

/// What the linker would add to the numbers in `.debug_info`, by their offsets.
std::map<std::uint64_t, std::uint64_t> ReadRelocations(Sections& sections) {
  constexpr std::size_t kSymbolSize = 24;
  std::map<std::uint64_t, std::uint64_t> added;
  for (Cursor in(sections[".rela.debug_info"]); !in.AtEnd();) {
    const std::uint64_t offset = in.Fixed(8);
    const std::uint64_t symbol = in.Fixed(8) >> 32U;
    added[offset] = in.Fixed(8) + Cursor(sections[".symtab"], symbol * kSymbolSize + 8).Fixed(8);
  }
  return added;
}

enum Form : std::uint8_t {
  kAddress = 0x01,
  kBlock2 = 0x03,
  kBlock4 = 0x04,
  kData2 = 0x05,
  kData4 = 0x06,
  kData8 = 0x07,
  kInlineText = 0x08,
  kBlock = 0x09,
  kBlock1 = 0x0a,
  kData1 = 0x0b,
  kFlag = 0x0c,
  kSigned = 0x0d,
  kSharedText = 0x0e,
  kUnsigned = 0x0f,
  kReference4 = 0x13,
  kSectionOffset = 0x17,
  kExpression = 0x18,
  kPresent = 0x19,
};

/// What the entries of one code have in common.
struct Abbreviation {
  Tag tag = {};
  bool has_children = false;
  std::vector<std::pair<Attribute, std::uint64_t>> forms = {};
};

std::map<std::uint64_t, Abbreviation> ReadAbbreviations(Cursor in) {
  std::map<std::uint64_t, Abbreviation> abbreviations;
  while (const std::uint64_t code = in.Varying()) {
    Abbreviation& abbreviation = abbreviations[code];
    abbreviation.tag = static_cast<Tag>(in.Varying());
    abbreviation.has_children = in.Fixed(1) != 0;
    for (;;) {
      const std::uint64_t attribute = in.Varying();
      const std::uint64_t form = in.Varying();
      if (attribute == 0) break;
      abbreviation.forms.emplace_back(static_cast<Attribute>(attribute), form);
    }
  }
  return abbreviations;
}

/// Blocks and inline text are passed over, and read as 0.
std::uint64_t ReadNumber(Cursor& in, std::uint64_t form) {
  switch (form) {
    case kPresent:
      return 1;
    case kData1:
    case kFlag:
      return in.Fixed(1);
    case kData2:
      return in.Fixed(2);
    case kData4:
    case kSharedText:
    case kReference4:
    case kSectionOffset:
      return in.Fixed(4);
    case kAddress:
    case kData8:
      return in.Fixed(8);
    case kSigned:
    case kUnsigned:
      return in.Varying(form == kSigned);
    case kBlock1:
    case kBlock2:
    case kBlock4:
      in.Take(in.Fixed(form == kBlock1 ? 1 : (form == kBlock2 ? 2 : 4)));
      return 0;
    case kBlock:
    case kExpression:
      in.Take(in.Varying());
      return 0;
    case kInlineText:
      in.Text();
      return 0;
    default:
      in.Fail();
      return 0;
  }
}

}  // namespace

std::optional<DebugInfo> ReadDebugInfo(std::string_view object) {
  Sections sections = ReadSections(object);
  const std::string_view unit = sections[".debug_info"];
  const auto abbreviations = ReadAbbreviations(Cursor(sections[".debug_abbrev"]));
  auto relocations = ReadRelocations(sections);

  Cursor in(unit);
  if (in.Fixed(4) + 4 != unit.size() || in.Fixed(2) != 4) return std::nullopt;
  in.Take(5);  // Where the abbreviations start, and the size of an address.
  DebugInfo entries;
  std::vector<DebugEntry*> open;
  while (!in.AtEnd()) {
    const std::size_t offset = in.Offset();
    const std::uint64_t code = in.Varying();
    if (code == 0) {
      if (!open.empty()) open.pop_back();
      continue;
    }
    const auto abbreviation = abbreviations.find(code);
    if (abbreviation == abbreviations.end()) return std::nullopt;
    DebugEntry& entry = entries[offset];
    entry.tag = abbreviation->second.tag;
    for (const auto& [attribute, form] : abbreviation->second.forms) {
      const std::size_t place = in.Offset();
      const std::uint64_t number = entry.numbers[attribute] = ReadNumber(in, form);
      if (attribute != Attribute::kName) continue;
      entry.name = form == kInlineText
                       ? Cursor(unit, place).Text()
                       : Cursor(sections[".debug_str"], number + relocations[place]).Text();
    }
    if (!open.empty()) {
      entry.parent = open.back();
      open.back()->children.push_back(&entry);
    }
    if (abbreviation->second.has_children) open.push_back(&entry);
  }
  if (!in.Good()) return std::nullopt;
  return entries;
}

}  // namespace warren::command
