#include "warren/detail/codec/checks.h"

#include <bit>
#include <cmath>
#include <compare>
#include <limits>
#include <vector>

#include "warren/nesting.h"
#include "warren/text.h"

namespace warren::detail {
namespace {

using Verdict = std::optional<Refusal>;

double RealOf(const FieldInfo& field, std::uint64_t bits) {
  return field.kind == FieldKind::kFloat ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                         : std::bit_cast<double>(bits);
}

/// Exact, although a double does not hold every integer of 64 bits.
template <class Integer>
std::partial_ordering CompareInteger(Integer number, double limit) {
  const auto rounded = static_cast<double>(number);
  if (rounded != limit) return rounded <=> limit;
  // The largest integers round up to one that their type does not hold.
  if (limit >= static_cast<double>(std::numeric_limits<Integer>::max())) {
    return std::partial_ordering::less;
  }
  return number <=> static_cast<Integer>(limit);
}

std::partial_ordering Compare(const FieldInfo& field, std::uint64_t bits, double limit) {
  if (field.kind == FieldKind::kDouble) return RealOf(field, bits) <=> limit;
  if (field.kind == FieldKind::kFloat) {
    // 0.1f is above 0.1, yet it must pass `max = 0.1`.
    const bool round = std::abs(limit) <= std::numeric_limits<float>::max();
    return RealOf(field, bits) <=> (round ? static_cast<float>(limit) : limit);
  }
  return IsSigned(field.kind) ? CompareInteger(static_cast<std::int64_t>(bits), limit)
                              : CompareInteger(bits, limit);
}

std::string Spell(const FieldInfo& field, std::uint64_t bits) {
  if (IsSigned(field.kind)) return std::to_string(static_cast<std::int64_t>(bits));
  if (IsUnsigned(field.kind)) return std::to_string(bits);
  const double number = RealOf(field, bits);
  return field.kind == FieldKind::kFloat ? FormatNumber(static_cast<float>(number))
                                         : FormatNumber(number);
}

Refusal DoesNotFit(const FieldInfo& field, const std::string& number) {
  std::string type = "a float";
  if (field.kind != FieldKind::kFloat) {
    type = (IsSigned(field.kind) ? "a signed " : "an unsigned ") +
           std::to_string(IntegerBits(field)) + "-bit integer";
  }
  return {"W0307", "is " + type + ", which cannot hold " + number};
}

Verdict CheckWidth(const FieldInfo& field, std::uint64_t number) {
  const unsigned bits = IntegerBits(field);
  if (bits >= 64) return {};
  const std::uint64_t bias = IsSigned(field.kind) ? std::uint64_t{1} << (bits - 1) : 0;
  if ((number + bias) >> bits == 0) return {};
  return DoesNotFit(field, Spell(field, number));
}

Verdict CheckEnum(const FieldInfo& field, std::uint64_t number) {
  const EnumInfo& type = *field.enumeration;
  if (type.open) return {};
  auto unknown_bits = static_cast<std::uint32_t>(number);
  for (const EnumValueInfo& value : type.values) {
    if (value.number == static_cast<std::int32_t>(number)) return {};
    unknown_bits &= ~static_cast<std::uint32_t>(value.number);
  }
  if (type.flags && unknown_bits == 0) return {};
  return Refusal{"W0306",
                 "is given " + Spell(field, number) + ", which is not a " +
                     (type.flags ? "combination of the flags" : "value") + " of " +
                     std::string(type.full_name),
                 true};
}

Verdict CheckText(const FieldInfo& field, std::string_view text) {
  const bool string = field.kind == FieldKind::kString;
  if (field.max_size != 0) {
    const std::size_t room = field.max_size - (string ? 1 : 0);
    if (text.size() > room || (field.fixed_length && !text.empty() && text.size() != room)) {
      return Refusal{"W0304",
                     (field.fixed_length ? "holds exactly " : "holds at most ") +
                         std::to_string(room) + " bytes, but is given " +
                         std::to_string(text.size()) + "; change the value or max_size",
                     field.layout.heap_text && !field.fixed_length,
                     string && text.size() == field.max_size};
    }
    if (string && text.find('\0') != std::string_view::npos) {
      return Refusal{"W0304", "is a bounded string, which cannot hold a zero byte; use bytes",
                     field.layout.heap_text};
    }
  }
  if (string && !IsValidUtf8(text)) {
    return Refusal{"W0305", "is given text that is not UTF-8; re-encode it, or use bytes", true};
  }
  return {};
}

Verdict CheckRange(const FieldInfo& field, std::uint64_t bits) {
  const bool low = field.has_min && !std::is_gteq(Compare(field, bits, field.min));
  const bool high = field.has_max && !std::is_lteq(Compare(field, bits, field.max));
  if (!low && !high) return {};
  return Refusal{"W0308",
                 (low ? "must be at least " : "must be at most ") +
                     FormatNumber(low ? field.min : field.max) + ", but is given " +
                     Spell(field, bits),
                 true};
}

Refusal WrongKind(const char* wanted) { return {"W0313", std::string("takes ") + wanted}; }

Verdict ConvertEnumName(const EnumInfo& type, const std::string& name, Raw& raw) {
  std::vector<std::string_view> names;
  for (const EnumValueInfo& value : type.values) {
    if (value.name == name) {
      raw.number = static_cast<std::uint64_t>(std::int64_t{value.number});
      return {};
    }
    names.push_back(value.name);
  }
  return Refusal{"W0306", "is given '" + name + "', which is not a value of " +
                              std::string(type.full_name) + DidYouMean(name, names)};
}

Verdict ConvertInteger(const FieldInfo& field, const Scalar& scalar, Raw& raw) {
  const bool is_signed = IsSigned(field.kind);
  if (const auto* integer = std::get_if<std::int64_t>(&scalar)) {
    if (*integer < 0 && !is_signed) return DoesNotFit(field, std::to_string(*integer));
    raw.number = static_cast<std::uint64_t>(*integer);
  } else if (const auto* natural = std::get_if<std::uint64_t>(&scalar)) {
    if (*natural > INT64_MAX && is_signed) return DoesNotFit(field, std::to_string(*natural));
    raw.number = *natural;
  } else if (const auto* real = std::get_if<double>(&scalar)) {
    if (std::trunc(*real) != *real || *real < -0x1p63 || *real >= 0x1p64) {
      return DoesNotFit(field, FormatNumber(*real));
    }
    return *real < 0 ? ConvertInteger(field, static_cast<std::int64_t>(*real), raw)
                     : ConvertInteger(field, static_cast<std::uint64_t>(*real), raw);
  } else {
    return WrongKind(field.kind == FieldKind::kEnum ? "a name or a number" : "an integer");
  }
  return CheckWidth(field, raw.number);
}

Verdict ConvertReal(const FieldInfo& field, const Scalar& scalar, Raw& raw) {
  double number = 0;
  if (const auto* real = std::get_if<double>(&scalar)) {
    number = *real;
  } else if (const auto* integer = std::get_if<std::int64_t>(&scalar)) {
    number = static_cast<double>(*integer);
  } else if (const auto* natural = std::get_if<std::uint64_t>(&scalar)) {
    number = static_cast<double>(*natural);
  } else {
    return WrongKind("a number");
  }
  if (field.kind == FieldKind::kDouble) {
    raw.number = std::bit_cast<std::uint64_t>(number);
    return {};
  }
  // Anything smaller rounds to a finite float.
  constexpr double kFloatOverflow = 0x1.ffffffp127;
  if (std::isfinite(number) && std::abs(number) >= kFloatOverflow) {
    return DoesNotFit(field, FormatNumber(number));
  }
  raw.number = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  return {};
}

}  // namespace

Verdict CheckValue(const FieldInfo& field, const Raw& value, bool check_range) {
  if (IsText(field.kind)) return CheckText(field, value.text);
  if (IsSigned(field.kind) || IsUnsigned(field.kind)) {
    if (Verdict verdict = CheckWidth(field, value.number)) return verdict;
  }
  if (field.kind == FieldKind::kEnum) return CheckEnum(field, value.number);
  if (check_range && (field.has_min || field.has_max)) return CheckRange(field, value.number);
  return {};
}

Refusal NestedTooDeep() { return {"W0309", Nesting::Fault()}; }

Refusal TooManyElements(const FieldInfo& field) {
  return {"W0303", "holds at most " + std::to_string(field.max_count) +
                       " elements; remove some, or raise max_count"};
}

Verdict ConvertScalar(const FieldInfo& field, const Scalar& scalar, Raw& raw) {
  const auto* text = std::get_if<std::string>(&scalar);
  switch (field.kind) {
    case FieldKind::kBool:
      if (!std::holds_alternative<bool>(scalar)) return WrongKind("true or false");
      raw.number = std::get<bool>(scalar) ? 1 : 0;
      return {};
    case FieldKind::kEntity:
      if (!std::holds_alternative<Entity>(scalar)) return WrongKind("an entity");
      raw.number = detail::RawBits(std::get<Entity>(scalar));
      return {};
    case FieldKind::kString:
    case FieldKind::kBytes:
      if (text == nullptr) return WrongKind("a string");
      raw.text = *text;
      return {};
    case FieldKind::kFloat:
    case FieldKind::kDouble:
      return ConvertReal(field, scalar, raw);
    case FieldKind::kMessage:
      return WrongKind("a message");
    case FieldKind::kEnum:
      if (text != nullptr) return ConvertEnumName(*field.enumeration, *text, raw);
      [[fallthrough]];
    default:
      return ConvertInteger(field, scalar, raw);
  }
}

}  // namespace warren::detail
