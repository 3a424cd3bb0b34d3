#include <algorithm>
#include <map>

#include "generator/model/resolve.h"
#include "generator/model/strings.h"

namespace warren::generator {
namespace {

struct Footprint {
  /// Inline bytes, without padding.
  std::uint64_t size = 0;
  /// A field, at any depth, that owns heap memory.
  const Field* unbounded = nullptr;
};

using Footprints = std::map<const Message*, Footprint>;

Footprint Measure(const Field& field, Footprints& known) {
  constexpr std::uint64_t kContainerSize = 32;
  const FieldInfo& info = field.info;
  if (field.IsHeapContainer() || field.IsBoxed()) return {kContainerSize, &field};
  Footprint one = {.size = 4};
  if (info.layout.heap_text) {
    one = {kContainerSize, &field};
  } else if (field.IsText()) {
    one.size = info.max_size;
  } else if (field.message != nullptr) {
    one = known[field.message];
  } else if (IsInteger(info.kind)) {
    one.size = info.bits / 8U;
  } else if (info.kind == FieldKind::kBool) {
    one.size = 1;
  } else if (info.kind == FieldKind::kDouble || info.kind == FieldKind::kEntity) {
    one.size = 8;
  }
  one.size = std::max<std::uint64_t>(one.size, 1) * std::max(info.max_count, 1U);
  return one;
}

void CheckFootprint(Message& message, Footprints& known, Report& report) {
  Footprint total;
  for (const Field& field : message.fields) {
    const Footprint footprint = Measure(field, known);
    total.size += footprint.size;
    if (total.unbounded == nullptr) total.unbounded = footprint.unbounded;
    if (total.size > kMaxTypeSize) {
      report.Error("W0118", field.place,
                   Cat(field.info.name, " takes ", message.info.name, " past ", kMaxTypeSize >> 20,
                       " MiB; lower its 'max_count' or 'max_size', or leave it unbounded"));
      return;
    }
  }
  known[&message] = total;
  message.unbounded = total.unbounded;
  if (!message.from_header.empty() && total.unbounded != nullptr) {
    report.Error(
        "W0119", message.options.Find("from_header")->place,
        Cat("a 'from_header' type needs a fixed layout, but ", total.unbounded->info.name, " (",
            Cite(total.unbounded->place), ") is unbounded; give it a 'max_size' or 'max_count'"));
  }
}

/// A template names a field by its name or an earlier one, and a base's fields likewise.
void CheckFieldNames(const Message& message, Report& report) {
  std::map<std::string_view, const Field*> owners;
  const auto claim = [&](std::string_view name, const Field& field, bool own) {
    const auto [entry, is_new] = owners.try_emplace(name, &field);
    if (is_new || !own) return;
    const Field* first = entry->second;
    report.Error("W0120", field.place,
                 Cat("'", name, "' already names a field of ", message.info.name, " (",
                     Cite(first->place), "); choose another name or 'renamed_from'"));
  };
  const auto claim_all = [&](const Message& type) {
    for (const Field& field : type.fields) {
      if (field.IsBase()) continue;
      claim(field.info.name, field, &type == &message);
      for (const std::string_view name : field.info.renamed_from) {
        claim(name, field, &type == &message);
      }
    }
  };
  for (const Message* base = message.Base(); base != nullptr; base = base->Base()) claim_all(*base);
  claim_all(message);
}

void CheckIds(const Model& model, Report& report) {
  std::map<TypeId, std::pair<const Message*, std::string_view>> owners;
  const auto claim = [&](std::string_view name, const Message& message, const Place& place) {
    const auto [entry, is_new] = owners.try_emplace(TypeIdOf(name), &message, name);
    if (is_new) return;
    const auto [first, first_name] = entry->second;
    report.Error("W0116", place,
                 first_name == name ? Cat("'", name, "' already stands for ", first->info.full_name,
                                          " (", Cite(first->place), "); remove this 'renamed_from'")
                                    : Cat(name, " has the same type id as ", first_name, " (",
                                          Cite(first->place), "); rename one of them"));
  };
  for (const File& file : model.files) {
    for (const Message& message : file.messages) {
      if (!message.skipped) claim(message.info.full_name, message, message.place);
    }
  }
  for (const File& file : model.files) {
    for (const Message& message : file.messages) {
      for (const std::string_view name : message.info.renamed_from) {
        claim(name, message, message.options.Find("renamed_from")->place);
      }
    }
  }
}

}  // namespace

void CheckTypes(Model& model, Report& report) {
  Footprints footprints;
  for (const File& file : model.files) {
    for (Message* message : file.ordered) {
      CheckFootprint(*message, footprints, report);
      CheckFieldNames(*message, report);
    }
  }
  CheckIds(model, report);
}

}  // namespace warren::generator
