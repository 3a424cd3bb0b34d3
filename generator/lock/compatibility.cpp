#include <algorithm>
#include <set>

#include "generator/lock/conversion.h"
#include "generator/lock/lock.h"
#include "generator/lock/record.h"
#include "generator/model/report.h"
#include "generator/model/strings.h"

namespace warren::generator {
namespace {

std::string Describe(const Lock::Field& field) {
  std::string text = field.has_type() ? field.type() : field.kind();
  if (field.has_bits() && !text.ends_with(Cat(field.bits())))
    text += Cat(" of ", field.bits(), " bits");
  if (field.fixed_length()) text += " of a fixed length";
  return Cat(field.fixed_count() ? "a fixed array of " : field.list() ? "a list of " : "", text);
}

/// How many bytes a value can have; `UINT32_MAX` for any number.
std::uint32_t TextCapacity(const Lock::Field& field) {
  if (field.max_size() == 0) return UINT32_MAX;
  return field.max_size() - (field.kind() == "string" ? 1 : 0);
}

bool AnswersTo(const Field& field, std::string_view name) {
  const auto earlier = field.info.renamed_from;
  return field.info.name == name || std::count(earlier.begin(), earlier.end(), name) != 0;
}

class Checker {
 public:
  Checker(const Model& model, const Lock& lock, const std::string& path)
      : lock_(lock), lock_file_{.path = path}, messages_(MessagesByName(model)) {
    for (const Lock::Enum& enumeration : lock.enumeration()) {
      old_enums_[enumeration.name()] = &enumeration;
    }
    for (const File& file : model.files) {
      for (const Enum& enumeration : file.enums) CheckEnum(enumeration.info.full_name, enumeration);
    }
  }

  Status Run() {
    for (const Lock::Type& type : lock_.type()) {
      const auto message = messages_.find(type.name());
      if (message != messages_.end()) {
        CheckType(type, *message->second);
        continue;
      }
      report_.Error("W0132", {&lock_file_},
                    Cat(type.name(),
                        " is gone; if it was renamed, give the new message "
                        "(warren.message).renamed_from = \"",
                        type.name(), "\""));
    }
    return report_.Finish();
  }

 private:
  void CheckType(const Lock::Type& before, const Message& now) {
    const std::string_view kind = KindName(now.info.kind);
    // A struct is only ever stored as a field, which any kind can be.
    if (before.kind() != kind && before.kind() != "struct") {
      report_.Error("W0135", now.place,
                    Cat(now.info.full_name, " was of kind ", before.kind(), " and is now of kind ",
                        kind, "; change it back, or add a new type"));
    } else if (before.multi() && !now.info.multi) {
      report_.Error("W0136", now.place,
                    Cat(now.info.full_name,
                        " was 'multi', so an entity may have several stored; restore the option"));
    }
    if (now.info.transient && !before.transient())
      NoteTransient(now.place, std::string(now.info.full_name));
    for (const auto* fields : {&before.field(), &before.removed_field()}) {
      for (const Lock::Field& field : *fields) FollowField(field, fields == &before.field(), now);
    }
    CheckOneofs(before, now);
  }

  void NoteTransient(const Place& place, const std::string& name) {
    if (lock_.version() == 1) {
      return report_.Warning(
          "W0138", place,
          Cat(name,
              " is 'transient', and a lock of version 1 does not say whether it was; "
              "if it was, run 'warren lock' again"));
    }
    report_.Error(
        "W0138", place,
        Cat(name, " has become 'transient', so its saved values would be lost; remove the option"));
  }

  /// Finds what became of a field. One that is simply gone is kept or skipped when data is read.
  void FollowField(const Lock::Field& before, bool was_live, const Message& owner) {
    const Field* by_number = nullptr;
    const Field* by_name = nullptr;
    for (const Field& field : owner.fields) {
      if (field.info.number == before.number()) by_number = &field;
      if (AnswersTo(field, before.name())) by_name = &field;
    }
    const auto path = [&](const Field& field) {
      return field.IsBase() ? Cat("the base of ", owner.info.full_name)
                            : Qualify(owner.info.full_name, field.info.name);
    };
    if (by_number != nullptr && by_number == by_name) {
      if (by_number->info.transient && !before.transient() && !owner.info.transient) {
        NoteTransient(by_number->place, path(*by_number));
      }
      CheckField(before, *by_number, path(*by_number), before.untyped());
    } else if (by_number != nullptr) {
      const bool may_be_rename =
          by_name == nullptr && was_live && IsReadable(before, RecordField(*by_number), true);
      report_.Error(
          may_be_rename ? "W0133" : "W0134", by_number->place,
          Cat(path(*by_number), " has the number ", before.number(), ", which was that of ",
              before.name(), " (", Describe(before), "); ",
              may_be_rename ? Cat("if it was renamed, add (warren.field).renamed_from = \"",
                                  before.name(), "\", and otherwise use a new number")
                            : "use a new number"));
    } else if (by_name != nullptr && was_live) {
      report_.Error("W0134", by_name->place,
                    Cat(path(*by_name), " had the number ", before.number(),
                        ", so its stored values would be lost; give it that number again"));
    } else if (before.number() == kBaseFieldNumber) {
      report_.Error("W0135", owner.place,
                    Cat(owner.info.full_name, " no longer extends ", before.type(),
                        ", whose stored fields would be lost; restore 'extends'"));
    }
  }

  bool IsReadable(const Lock::Field& before, const Lock::Field& now, bool untyped) const {
    if (ConversionOf(before, now, untyped) == Conversion::kRefused) return false;
    if (before.kind() != "message") return true;
    const auto message = messages_.find(before.type());
    return message != messages_.end() && message->second->info.full_name == now.type();
  }

  void CheckField(const Lock::Field& before, const Field& field, const std::string& path,
                  bool untyped) {
    const Lock::Field now = RecordField(field);
    const std::string change = Cat(path, " was ", Describe(before), " and is now ", Describe(now));
    if (!IsReadable(before, now, untyped)) {
      const bool only_untyped = IsReadable(before, now, false);
      return report_.Error("W0135", field.place,
                           Cat(change,
                               only_untyped ? ", and saves of version 1 cannot be converted"
                                            : ", which cannot hold all its stored values",
                               "; add a new field instead"));
    }
    if (ConversionOf(before, now, untyped) == Conversion::kExactUnlessLarge) {
      report_.Warning("W0139", field.place,
                      Cat(change, ", so a save is refused if it has a value past ",
                          std::uint64_t{1} << DigitsOf(now), " that would be rounded"));
    }
    const auto shrank = [&](std::string_view option, std::uint32_t old_value, std::uint32_t value) {
      report_.Error("W0136", field.place,
                    Cat("the '", option, "' of ", path, " fell from ",
                        old_value == 0 ? "unbounded" : Cat(old_value), " to ", value,
                        ", so stored values may not fit; restore it"));
    };
    const bool was_single = !before.list() && before.kind() != "map";
    if (now.max_count() != 0 && !was_single &&
        (before.max_count() == 0 || now.max_count() < before.max_count())) {
      shrank("max_count", before.max_count(), now.max_count());
    }
    if (TextCapacity(now) < TextCapacity(before)) {
      shrank("max_size", before.max_size(), now.max_size());
    }
    if (field.enumeration != nullptr) CheckEnum(before.type(), *field.enumeration);
    for (int i = 0; i < std::min(before.entry_size(), now.entry_size()); ++i) {
      const Field& half = field.message->fields[static_cast<std::size_t>(i)];
      CheckField(before.entry(i), half, Qualify(path, half.info.name), untyped);
    }
  }

  /// Two fields that could both be stored must not come to exclude each other.
  void CheckOneofs(const Lock::Type& before, const Message& now) {
    std::map<std::string_view, const Lock::Field*> first_members;
    for (const Field& field : now.fields) {
      const auto old = std::find_if(
          before.field().begin(), before.field().end(),
          [&](const Lock::Field& record) { return record.number() == field.info.number; });
      if (field.info.oneof.empty() || old == before.field().end()) continue;
      const Lock::Field& first = *first_members.try_emplace(field.info.oneof, &*old).first->second;
      if (&first == &*old || (old->has_oneof() && old->oneof() == first.oneof())) continue;
      report_.Error("W0136", field.place,
                    Cat(Qualify(now.info.full_name, field.info.name), " now shares a oneof with ",
                        first.name(), ", but stored data may have both; move it out"));
    }
  }

  void CheckEnum(std::string_view old_name, const Enum& now) {
    const auto found = old_enums_.find(old_name);
    if (found == old_enums_.end() || !checked_enums_.emplace(found->second, &now).second) return;
    if (found->second->flags() && !now.info.flags) {
      report_.Error(
          "W0137", now.place,
          Cat(now.info.full_name,
              " was a set of flags, whose combinations may be stored; restore 'is_bitmask'"));
    }
    std::set<std::pair<std::string_view, std::int32_t>> values;
    for (const EnumValue& value : now.values) values.emplace(value.info.name, value.info.number);
    for (const Lock::Value& value : found->second->value()) {
      if (values.contains({value.name(), value.number()})) continue;
      report_.Error("W0137", now.place,
                    Cat(now.info.full_name, " no longer has ", value.name(), " = ", value.number(),
                        "; put it back, as an alias if it has a new name"));
    }
  }

  const Lock& lock_;
  const Source lock_file_;
  const std::map<std::string_view, const Message*> messages_;
  std::map<std::string_view, const Lock::Enum*> old_enums_;
  std::set<std::pair<const Lock::Enum*, const Enum*>> checked_enums_;
  Report report_;
};

}  // namespace

Status CheckCompatibility(const Model& model, const std::string& path) {
  const Result<Lock> lock = ReadLock(path);
  return lock ? Checker(model, *lock, path).Run() : Status(lock);
}

}  // namespace warren::generator
