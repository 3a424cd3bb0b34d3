#include <algorithm>
#include <cmath>
#include <tuple>

#include "generator/model/resolve.h"
#include "generator/model/strings.h"
#include "warren/text.h"

namespace warren::generator {
namespace {

void Underlay(const Field& field, const std::vector<Constant>& base, std::vector<Constant>& values);

/// Adds to `message` whatever `base` sets and it does not.
void Underlay(const Constant& base, Constant& message) {
  for (const FieldValues& lower : base.fields) {
    const std::string_view oneof = lower.field->info.oneof;
    const auto upper =
        std::find_if(message.fields.begin(), message.fields.end(), [&](const FieldValues& set) {
          return set.field == lower.field || (!oneof.empty() && set.field->info.oneof == oneof);
        });
    if (upper == message.fields.end()) {
      message.fields.push_back(lower);
    } else if (upper->field == lower.field) {
      Underlay(*lower.field, lower.values, upper->values);
    }
  }
}

/// A list replaces the one beneath it. An array replaces its start, and a message edits it.
void Underlay(const Field& field, const std::vector<Constant>& base,
              std::vector<Constant>& values) {
  if (field.info.shape == FieldShape::kList || field.info.shape == FieldShape::kMap) return;
  for (std::size_t i = 0; i < base.size(); ++i) {
    if (i == values.size()) {
      values.push_back(base[i]);
    } else {
      Underlay(base[i], values[i]);
    }
  }
}

/// Folds in the defaults of the fields that the values edit. An outer field's come first, because
/// they are themselves edits of an inner one's.
void FoldDefaults(const Field& field, std::vector<Constant>& values) {
  if (field.message == nullptr || field.message->skipped) return;
  for (Constant& value : values) {
    for (FieldValues& set : value.fields) {
      Underlay(*set.field, set.field->initial, set.values);
      FoldDefaults(*set.field, set.values);
    }
  }
}

/// Comparable, and alike for a key that is zero and one that is left out.
std::tuple<std::int64_t, std::uint64_t, std::string> KeyOf(const Constant& entry) {
  for (const FieldValues& set : entry.fields) {
    if (set.field->info.number != 1) continue;
    const Scalar& key = set.values.front().scalar;
    if (const auto* text = std::get_if<std::string>(&key)) return {0, 0, *text};
    if (const auto* number = std::get_if<std::uint64_t>(&key)) return {0, *number, ""};
    if (const auto* number = std::get_if<std::int64_t>(&key)) return {*number, 0, ""};
    return {std::get<bool>(key), 0, ""};
  }
  return {};
}

std::string TextFault(const FieldInfo& info, const std::string& text) {
  const bool is_string = info.kind == FieldKind::kString;
  if (is_string && !IsValidUtf8(text)) return "is not UTF-8; make the field 'bytes'";
  if (info.max_size == 0) return {};
  if (is_string && text.find('\0') != std::string::npos) {
    return "has a zero byte; make the field 'bytes'";
  }
  const std::size_t needed = text.size() + (is_string ? 1 : 0);
  if (needed > info.max_size) {
    return Cat("needs ", needed, " bytes, but 'max_size' is ", info.max_size, "; raise it");
  }
  if (info.fixed_length && needed != info.max_size) {
    return Cat("must have exactly ", info.max_size, " bytes, not ", needed);
  }
  return {};
}

std::string NumberFault(const FieldInfo& info, const Scalar& value) {
  double number = 0;
  bool fits = true;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    number = static_cast<double>(*integer);
    fits = *integer >> (info.bits - 1) == 0 || *integer >> (info.bits - 1) == -1;
  } else if (const auto* natural = std::get_if<std::uint64_t>(&value)) {
    number = static_cast<double>(*natural);
    fits = *natural >> (info.bits - 1) <= 1;
  } else {
    number = std::get<double>(value);
  }
  if (!fits) return Cat("does not fit in ", info.bits, " bits; raise 'int_size'");
  // A float's bounds are rounded as it is, so that a default of 0.1 meets a 'max' of 0.1.
  const auto bound = [&](double limit) {
    return info.kind == FieldKind::kFloat ? static_cast<float>(limit) : limit;
  };
  if ((info.has_min && !(number >= bound(info.min))) ||
      (info.has_max && !(number <= bound(info.max)))) {
    return "is outside 'min' and 'max'; change one of them";
  }
  return {};
}

/// What is wrong with one value of the field, if anything.
std::string Fault(const Field& field, const Constant& value) {
  if (field.IsText()) return TextFault(field.info, std::get<std::string>(value.scalar));
  if (IsNumber(field.info.kind)) return NumberFault(field.info, value.scalar);
  if (field.info.kind == FieldKind::kEntity)
    return "names an entity, which no schema can; remove it";
  if (field.message != nullptr && field.message->Base() != nullptr && !value.fields.empty()) {
    return "sets an event that extends another; give that event's own fields the defaults";
  }
  if (field.enumeration != nullptr && !field.enumeration->info.flags &&
      !field.enumeration->info.open) {
    for (const EnumValue& known : field.enumeration->values) {
      if (known.info.number == std::get<std::int64_t>(value.scalar)) return {};
    }
    return Cat("is not a value of ", field.enumeration->info.name, "; use one of its names");
  }
  return {};
}

class DefaultResolver {
 public:
  DefaultResolver(const Place& place, Report& report) : place_(place), report_(report) {}

  /// Checks the values, and puts each map's entries in order.
  void Resolve(const Field& field, std::vector<Constant>& values, const std::string& path) {
    if (field.info.max_count != 0 && values.size() > field.info.max_count) {
      Fail(path, Cat("has ", values.size(), " elements, but 'max_count' is ", field.info.max_count,
                     "; raise it"));
    }
    for (Constant& value : values) {
      // Protoc drops the sign of a NaN on its way to the plugin, so the loader must too.
      double* real = std::get_if<double>(&value.scalar);
      if (real != nullptr && std::isnan(*real)) *real = std::fabs(*real);
      const std::string fault = Fault(field, value);
      if (!fault.empty()) Fail(path, fault);
      if (field.message == nullptr || field.message->skipped) continue;
      for (FieldValues& set : value.fields) {
        Resolve(*set.field, set.values, Qualify(path, set.field->info.name));
      }
    }
    if (field.info.shape == FieldShape::kMap) SortEntries(values, path);
  }

 private:
  void SortEntries(std::vector<Constant>& entries, const std::string& path) {
    std::sort(entries.begin(), entries.end(),
              [](const Constant& a, const Constant& b) { return KeyOf(a) < KeyOf(b); });
    for (std::size_t i = 1; i < entries.size(); ++i) {
      if (KeyOf(entries[i]) == KeyOf(entries[i - 1])) Fail(path, "has a key twice; remove one");
    }
  }

  void Fail(const std::string& path, const std::string& fault) {
    report_.Error("W0113", place_, Cat("the default of ", path, " ", fault));
  }

  const Place& place_;
  Report& report_;
};

/// An enum's default is its first value, which need not be zero.
void FillEnum(Field& field) {
  const std::int64_t first = field.enumeration->values.front().info.number;
  if (first == 0 || (field.IsRepeated() && field.info.shape != FieldShape::kArray)) return;
  const std::size_t count = field.IsRepeated() ? field.info.max_count : 1;
  if (count > kMaxTypeSize / sizeof(std::int32_t)) return;  // CheckTypes refuses the message.
  field.initial.resize(std::max(count, field.initial.size()), {first, {}});
}

}  // namespace

void ResolveDefaults(Message& message, Report& report) {
  for (Field& field : message.fields) {
    if (field.in_cycle && !field.initial.empty()) {
      report.Error("W0113", field.initial_place,
                   Cat(field.info.name, " leads back to ", message.info.name,
                       ", so it can have no 'init'; give the value in a template"));
      field.initial.clear();
    }
    DefaultResolver(field.initial_place, report)
        .Resolve(field, field.initial, std::string(field.info.name));
    FoldDefaults(field, field.initial);
    if (field.enumeration != nullptr) FillEnum(field);
    // The value in a std::map is a std::string, which does not start at its fixed length.
    if (message.IsPair() && field.info.fixed_length && field.info.max_size <= kMaxTypeSize) {
      field.initial = {{std::string(field.info.max_size, '\0'), {}}};
    }
  }
}

}  // namespace warren::generator
