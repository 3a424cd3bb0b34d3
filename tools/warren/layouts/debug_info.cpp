#include "tools/warren/layouts/debug_info.h"

#include <dwarf.h>
#include <libdwarf.h>

#include <memory>
#include <span>
#include <type_traits>

namespace warren::command {
namespace {

using Die = std::unique_ptr<std::remove_pointer_t<Dwarf_Die>, void (*)(Dwarf_Die)>;

/// Copies the entries of a file. Closing it frees all that libdwarf has handed out.
class DwarfReader {
 public:
  explicit DwarfReader(const std::string& path) {
    // The releases that are numbered, and not dated, take fewer arguments.
#if defined(DW_LIBDWARF_VERSION_MAJOR)
    Found(dwarf_init_path(path.c_str(), nullptr, 0, DW_GROUPNUMBER_ANY, nullptr, nullptr, &file_,
                          &error_));
#else
    Found(dwarf_init_path(path.c_str(), nullptr, 0, DW_DLC_READ, DW_GROUPNUMBER_ANY, nullptr,
                          nullptr, &file_, nullptr, 0, nullptr, &error_));
#endif
  }
  DwarfReader(const DwarfReader&) = delete;
  DwarfReader& operator=(const DwarfReader&) = delete;
  ~DwarfReader() {
    if (file_ == nullptr) return;
#if defined(DW_LIBDWARF_VERSION_MAJOR)
    dwarf_finish(file_);
#else
    dwarf_finish(file_, &error_);
#endif
  }

  std::optional<DebugInfo> Read() {
    while (file_ != nullptr && NextUnit()) {
      if (const Die unit = After(nullptr)) Copy(unit.get(), nullptr);
    }
    if (failed_ || entries_.empty()) return std::nullopt;
    return std::move(entries_);
  }

 private:
  /// Whether a call gave what was asked for. After an error, none does.
  bool Found(int outcome) {
    if (outcome == DW_DLV_ERROR) {
      dwarf_dealloc_error(file_, error_);
      error_ = nullptr;
      failed_ = true;
    }
    return outcome == DW_DLV_OK && !failed_;
  }

  bool NextUnit() {
    Dwarf_Unsigned next = 0;
    Dwarf_Half kind = 0;
    return Found(dwarf_next_cu_header_d(file_, /*is_info=*/1, nullptr, nullptr, nullptr, nullptr,
                                        nullptr, nullptr, nullptr, nullptr, &next, &kind, &error_));
  }

  /// The next sibling, if any. After null comes the entry of the current unit.
  Die After(Dwarf_Die die) {
    Dwarf_Die next = nullptr;
    const bool found = Found(dwarf_siblingof_b(file_, die, /*is_info=*/1, &next, &error_));
    return {found ? next : nullptr, dwarf_dealloc_die};
  }

  Die FirstChild(Dwarf_Die die) {
    Dwarf_Die child = nullptr;
    const bool found = Found(dwarf_child(die, &child, &error_));
    return {found ? child : nullptr, dwarf_dealloc_die};
  }

  void Copy(Dwarf_Die die, DebugEntry* parent) {
    Dwarf_Off offset = 0;
    Dwarf_Half tag = 0;
    if (!Found(dwarf_dieoffset(die, &offset, &error_)) || !Found(dwarf_tag(die, &tag, &error_))) {
      return;
    }
    DebugEntry& entry = entries_[offset];
    entry.tag = static_cast<Tag>(tag);
    entry.parent = parent;
    if (parent != nullptr) parent->children.push_back(&entry);
    if (char* name = nullptr; Found(dwarf_diename(die, &name, &error_))) entry.name = name;
    CopyAttributes(die, entry);
    for (Die child = FirstChild(die); child; child = After(child.get())) Copy(child.get(), &entry);
  }

  void CopyAttributes(Dwarf_Die die, DebugEntry& entry) {
    Dwarf_Attribute* list = nullptr;
    Dwarf_Signed count = 0;
    if (!Found(dwarf_attrlist(die, &list, &count, &error_))) return;
    for (Dwarf_Attribute attribute : std::span(list, static_cast<std::size_t>(count))) {
      if (Dwarf_Half which = 0; Found(dwarf_whatattr(attribute, &which, &error_))) {
        entry.numbers[static_cast<Attribute>(which)] = NumberOf(attribute);
      }
      dwarf_dealloc_attribute(attribute);
    }
    dwarf_dealloc(file_, list, DW_DLA_LIST);
  }

  /// 0 for text, blocks and addresses.
  std::uint64_t NumberOf(Dwarf_Attribute attribute) {
    Dwarf_Half form = 0;
    Found(dwarf_whatform(attribute, &form, &error_));
    switch (form) {
      case DW_FORM_flag:
      case DW_FORM_flag_present:
        return ValueOf(attribute, dwarf_formflag);
      case DW_FORM_data1:
      case DW_FORM_data2:
      case DW_FORM_data4:
      case DW_FORM_data8:
      case DW_FORM_udata:
        return ValueOf(attribute, dwarf_formudata);
      case DW_FORM_sdata:
      case DW_FORM_implicit_const:
        return ValueOf(attribute, dwarf_formsdata);
      case DW_FORM_ref1:
      case DW_FORM_ref2:
      case DW_FORM_ref4:
      case DW_FORM_ref8:
      case DW_FORM_ref_udata:
      case DW_FORM_ref_addr:
        return ValueOf(attribute, dwarf_global_formref);
      default:
        return 0;
    }
  }

  template <class Number>
  std::uint64_t ValueOf(Dwarf_Attribute attribute,
                        int (*read)(Dwarf_Attribute, Number*, Dwarf_Error*)) {
    Number number = 0;
    Found(read(attribute, &number, &error_));
    return static_cast<std::uint64_t>(number);
  }

  Dwarf_Debug file_ = nullptr;
  Dwarf_Error error_ = nullptr;
  bool failed_ = false;
  DebugInfo entries_;
};

}  // namespace

std::optional<DebugInfo> ReadDebugInfo(const std::string& path) { return DwarfReader(path).Read(); }

}  // namespace warren::command
