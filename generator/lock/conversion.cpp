#include "generator/lock/conversion.h"

#include <limits>
#include <optional>

namespace warren::generator {
namespace {

struct Integer {
  std::string_view encoding;
  bool is_signed;
  /// Without the sign.
  std::uint32_t digits;
};

std::optional<Integer> AsInteger(const Lock::Field& field) {
  const std::string_view kind = field.kind();
  if (kind == "bool") return Integer{"bool", false, 1};
  if (kind == "enum") return Integer{"varint", true, 31};
  if (!kind.ends_with("32") && !kind.ends_with("64")) return {};
  const bool is_signed = !kind.starts_with("uint") && !kind.starts_with("fixed");
  const bool varint = kind.starts_with("int") || kind.starts_with("uint");
  const std::string_view encoding = varint ? "varint" : kind.starts_with("sint") ? "zigzag" : kind;
  return Integer{encoding, is_signed, field.bits() - (is_signed ? 1 : 0)};
}

bool KeepsShape(const Lock::Field& before, const Lock::Field& now, bool untyped) {
  if (now.fixed_length() && (!before.fixed_length() || before.max_size() != now.max_size())) {
    return false;
  }
  if (untyped) return before.list() == now.list() && before.fixed_count() == now.fixed_count();
  return now.list() || !before.list();
}

}  // namespace

std::uint32_t DigitsOf(const Lock::Field& real) {
  return real.kind() == "float" ? std::numeric_limits<float>::digits
                                : std::numeric_limits<double>::digits;
}

Conversion ConversionOf(const Lock::Field& before, const Lock::Field& now, bool untyped) {
  const auto exact_if = [](bool exact) {
    return exact ? Conversion::kExact : Conversion::kRefused;
  };
  if (!KeepsShape(before, now, untyped)) return Conversion::kRefused;
  if (before.kind() == now.kind() && before.bits() == now.bits()) return Conversion::kExact;
  if (before.kind() == "string") return exact_if(now.kind() == "bytes");
  if (before.kind() == "float") return exact_if(now.kind() == "double" && !untyped);
  const std::optional<Integer> from = AsInteger(before);
  if (from && !untyped && (now.kind() == "float" || now.kind() == "double")) {
    return from->digits <= DigitsOf(now) ? Conversion::kExact : Conversion::kExactUnlessLarge;
  }
  const std::optional<Integer> to = AsInteger(now);
  return exact_if(from && to && now.kind() != "enum" &&
                  (!untyped || from->encoding == to->encoding) &&
                  (to->is_signed || !from->is_signed) && to->digits >= from->digits);
}

}  // namespace warren::generator
