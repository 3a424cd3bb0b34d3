#include "warren/detail/stored_types/convert.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "warren/fields.h"
#include "warren/text.h"

namespace warren::detail::save {
namespace {

std::string_view NameOf(const FieldInfo& field) { return field.name; }
std::string_view NameOf(const TypeInfo& type) { return type.full_name; }

/// Whether two fields, or two types, have one name, or either is renamed from the other.
template <class Info>
bool AreNamesakes(const Info& a, const Info& b) {
  return NameOf(a) == NameOf(b) || std::ranges::count(a.renamed_from, NameOf(b)) != 0 ||
         std::ranges::count(b.renamed_from, NameOf(a)) != 0;
}

bool IsNumber(FieldKind kind) {
  return !IsText(kind) && kind != FieldKind::kMessage && kind != FieldKind::kEntity;
}

/// The name of a stored enum value that `bits` holds, and that does not mean the same in `type`.
/// An enum may rename its values, but another enum must have the same names.
std::string_view DisplacedValue(const EnumInfo& stored, const EnumInfo& type,
                                std::optional<std::uint32_t> bits) {
  for (const EnumValueInfo& was : stored.values) {
    const auto own = static_cast<std::uint32_t>(was.number);
    if (bits && *bits != own && (!stored.flags || own == 0 || (*bits & own) != own)) continue;
    const auto named = [&](const EnumValueInfo& value) { return value.name == was.name; };
    const auto found = std::find_if(type.values.begin(), type.values.end(), named);
    if (found != type.values.end() && found->number != was.number) return was.name;
    if (found != type.values.end()) continue;
    // Its number has gone to a value that had another, or to one of another enum.
    for (const EnumValueInfo& value : type.values) {
      const auto had_another = [&](const EnumValueInfo& old) {
        return old.name == value.name && old.number != value.number;
      };
      if (value.number == was.number &&
          (stored.full_name != type.full_name ||
           std::any_of(stored.values.begin(), stored.values.end(), had_another))) {
        return was.name;
      }
    }
  }
  return {};
}

/// Holds an integer of up to 64 bits with either sign, or a double.
struct Number {
  Number(const FieldInfo& field, std::uint64_t bits) {
    if (field.kind == FieldKind::kFloat) {
      scalar = double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
    } else if (field.kind == FieldKind::kDouble) {
      scalar = std::bit_cast<double>(bits);
    } else if (IsSigned(field.kind) && static_cast<std::int64_t>(bits) < 0) {
      scalar = static_cast<std::int64_t>(bits);
    } else {
      scalar = bits;
    }
    // Equal numbers get the same form.
    const double* real = std::get_if<double>(&scalar);
    if (real == nullptr || std::trunc(*real) != *real || *real < -0x1p63 || *real >= 0x1p64) return;
    whole = *real < 0 ? Scalar(static_cast<std::int64_t>(*real))
                      : Scalar(static_cast<std::uint64_t>(*real));
  }

  bool Equals(const Number& other) const {
    const double* real = std::get_if<double>(&scalar);
    if (real != nullptr && std::isnan(*real)) return std::holds_alternative<double>(other.scalar);
    return whole.value_or(scalar) == other.whole.value_or(other.scalar);
  }
  std::string Text(FieldKind kind) const {
    if (const auto* real = std::get_if<double>(&scalar)) {
      return kind == FieldKind::kFloat ? FormatNumber(static_cast<float>(*real))
                                       : FormatNumber(*real);
    }
    const auto* negative = std::get_if<std::int64_t>(&scalar);
    return negative != nullptr ? Cat(*negative) : Cat(std::get<std::uint64_t>(scalar));
  }

  Scalar scalar;
  std::optional<Scalar> whole;
};

Refusal Retyped(std::string reason) {
  return {"W0508", std::move(reason) + "; change it back, or migrate it"};
}

Refusal Retyped(const FieldInfo& was, const FieldInfo& field, const std::string& what) {
  return Retyped(
      Cat("was ", TypeText(was), " and is now ", TypeText(field), ", which cannot hold ", what));
}

std::optional<Refusal> ConvertNumber(const FieldInfo& was, const FieldInfo& field, Raw& value) {
  if (was.kind == FieldKind::kEnum && field.kind == FieldKind::kEnum) {
    const std::string_view name = DisplacedValue(*was.enumeration, *field.enumeration,
                                                 static_cast<std::uint32_t>(value.number));
    if (!name.empty()) {
      return Retyped(Cat("was saved as ", name, ", whose number has another meaning in ",
                         field.enumeration->full_name));
    }
  }
  const Number number(was, value.number);
  if (field.kind == FieldKind::kBool) {
    value.number = number.Equals(Number(field, 0)) ? 0 : 1;
  } else if (std::optional<Refusal> refusal = ConvertScalar(field, number.scalar, value)) {
    return refusal;
  }
  if (number.Equals(Number(field, value.number))) return {};
  return Retyped(was, field, number.Text(was.kind) + " exactly");
}

/// The values of a field that is no message. A packed record holds several.
bool ValuesOf(const FieldInfo& was, const StoredField& stored, std::vector<Raw>& values) {
  const pb_wire_type_t type = WireTypeOf(was.kind);
  for (const Record& record : stored.records) {
    if (!IsRepeated(was)) values.clear();
    if (record.type == type) {
      values.push_back(record.value);
      continue;
    }
    if (record.type != PB_WT_STRING || !IsRepeated(was)) return false;
    for (WireReader packed(record.value.text); !packed.AtEnd();) {
      if (!packed.ReadValue(type, values.emplace_back())) return false;
    }
  }
  return std::all_of(values.begin(), values.end(),
                     [&](Raw& value) { return FromWire(was, value); });
}

class Converter {
 public:
  explicit Converter(std::vector<Misfit>& misfits) : misfits_(misfits) {}

  /// With `unrelated`, one type is not an edit of the other, so only names can show what agrees.
  void ConvertMessage(const TypeInfo& stored, const TypeInfo& type, Pieces pieces, bool unrelated) {
    StoredFields fields;
    if (!SplitFields(pieces, fields)) return misfits_.push_back({path_, Unreadable()});
    std::map<std::string_view, std::string_view> chosen;
    for (const auto& [number, values] : fields) {
      const FieldInfo* field = FindField(type, number);
      const FieldInfo* was = FindField(stored, number);
      if (field == nullptr) continue;
      if (was == nullptr) {
        CopyStoredField(out, number, values);
        continue;
      }
      const std::size_t written = out.Size();
      const std::size_t length = path_.size();
      path_.append(length != 0 && !was->name.empty() ? "." : "").append(was->name);
      std::optional<Refusal> refusal;
      if (!values.records.empty()) refusal = CheckIdentity(*was, type, *field, unrelated);
      if (!refusal) refusal = ConvertField(*was, *field, values);
      if (!refusal && field->shape == FieldShape::kOneof && !values.records.empty()) {
        const auto [first, is_only] = chosen.emplace(field->oneof, field->name);
        if (!is_only)
          refusal = Retyped(Cat("was saved with ", first->second, ", and they now share a oneof"));
      }
      if (refusal) {
        out.Truncate(written);
        misfits_.push_back({path_, std::move(*refusal)});
      }
      path_.resize(length);
    }
  }

  WireWriter out;

 private:
  static Refusal Unreadable() {
    return {"W0301", "is given bytes that are cut short or are not protobuf"};
  }

  /// Fields are known by number, unless the number has plainly gone to another.
  static std::optional<Refusal> CheckIdentity(const FieldInfo& was, const TypeInfo& type,
                                              const FieldInfo& field, bool unrelated) {
    if (AreNamesakes(field, was)) return {};
    const bool lives_on =
        std::any_of(type.fields.begin(), type.fields.end(),
                    [&](const FieldInfo& other) { return AreNamesakes(other, was); });
    const bool alike = was.kind == field.kind && IsRepeated(was) == IsRepeated(field);
    if (alike && !lives_on && !unrelated) return {};
    return Retyped(Cat("had the number ", was.number, ", which is now that of ", type.full_name,
                       ".", field.name));
  }

  std::optional<Refusal> ConvertField(const FieldInfo& was, const FieldInfo& field,
                                      const StoredField& stored) {
    if (IsRepeated(field) || stored.records.empty()) {
      out.Field(kClearNumber, FieldKind::kUInt32, {field.number});
    }
    if (stored.records.empty()) return {};
    const bool related = was.kind == field.kind || (IsNumber(was.kind) && IsNumber(field.kind)) ||
                         (IsText(was.kind) && IsText(field.kind));
    if (!related || (was.shape == FieldShape::kMap) != (field.shape == FieldShape::kMap)) {
      return Retyped(was, field, "its saved value");
    }
    return was.kind == FieldKind::kMessage ? ConvertMessages(was, field, stored)
                                           : ConvertValues(was, field, stored);
  }

  static std::optional<Refusal> CheckCount(const FieldInfo& was, const FieldInfo& field,
                                           std::size_t count) {
    if (!IsRepeated(field) && count > 1) return Retyped(was, field, Cat(count, " values"));
    if (field.max_count != 0 && count > field.max_count) return TooManyElements(field);
    return {};
  }

  std::optional<Refusal> ConvertMessages(const FieldInfo& was, const FieldInfo& field,
                                         const StoredField& stored) {
    const auto messages = MessagesOf(stored, IsRepeated(was));
    if (std::optional<Refusal> refusal = CheckCount(was, field, messages.size())) return refusal;
    if (nesting_.Into(field).TooDeep()) return NestedTooDeep();
    const Nesting outer = std::exchange(nesting_, nesting_.Into(field));
    const TypeInfo& type = *field.message;
    for (const std::vector<std::string_view>& pieces : messages) {
      const std::size_t start = out.Begin(field.number);
      ConvertMessage(*was.message, type, pieces, !AreNamesakes(type, *was.message));
      out.End(start);
    }
    nesting_ = outer;
    return {};
  }

  std::optional<Refusal> ConvertValues(const FieldInfo& was, const FieldInfo& field,
                                       const StoredField& stored) {
    std::vector<Raw> values;
    if (!ValuesOf(was, stored, values)) return Unreadable();
    if (std::optional<Refusal> refusal = CheckCount(was, field, values.size())) return refusal;
    for (Raw& value : values) {
      if (IsNumber(was.kind) && !ReadsAlike(was, field)) {
        if (std::optional<Refusal> refusal = ConvertNumber(was, field, value)) return refusal;
      }
      // What the field held before, wrong or not, the codec keeps with a warning.
      std::optional<Refusal> refusal = CheckValue(field, value, false);
      if (refusal && (!refusal->storable || was.kind != field.kind)) return refusal;
      out.Field(field.number, field.kind, value);
    }
    return {};
  }

  std::vector<Misfit>& misfits_;
  std::string path_;
  Nesting nesting_;
};

}  // namespace

bool ReadsAlike(const FieldInfo& was, const FieldInfo& field) {
  if (IsRepeated(was) != IsRepeated(field) ||
      (was.shape == FieldShape::kMap) != (field.shape == FieldShape::kMap)) {
    return false;
  }
  if (was.kind != field.kind) {
    const auto is_integer = [](FieldKind kind) {
      return WireTypeOf(kind) == PB_WT_VARINT && kind != FieldKind::kBool;
    };
    const bool wider =
        IntegerBits(field) > IntegerBits(was)
            ? IsSigned(field.kind) || !IsSigned(was.kind)
            : IntegerBits(field) == IntegerBits(was) && IsSigned(was.kind) == IsSigned(field.kind);
    return (was.kind == FieldKind::kString && field.kind == FieldKind::kBytes) ||
           (is_integer(was.kind) && is_integer(field.kind) && field.kind != FieldKind::kEnum &&
            IsZigZag(was.kind) == IsZigZag(field.kind) && wider);
  }
  // The codec takes the low 32 bits of an int32 for all of it.
  if (was.kind == FieldKind::kInt32 && IntegerBits(was) > std::max(IntegerBits(field), 32U))
    return false;
  return was.kind != FieldKind::kEnum ||
         DisplacedValue(*was.enumeration, *field.enumeration, {}).empty();
}

Fit Fits::Of(const TypeInfo& stored, const TypeInfo& type) {
  if (const auto found = known_.find({&stored, &type}); found != known_.end()) return found->second;
  Fit fit;
  std::set<std::pair<const TypeInfo*, const TypeInfo*>> seen = {{&stored, &type}};
  for (std::vector waiting(seen.begin(), seen.end()); !waiting.empty();) {
    const auto [before, now] = waiting.back();
    waiting.pop_back();
    fit.lacks_fields |= before->fields.empty();
    for (const FieldInfo& was : before->fields) {
      fit.lacks_fields |= IsUnknown(*now, was.number);
      const FieldInfo* field = FindField(*now, was.number);
      if (field == nullptr) continue;
      fit.as_is &=
          AreNamesakes(*field, was) && was.oneof == field->oneof && ReadsAlike(was, *field);
      if (was.kind == FieldKind::kMessage && field->kind == FieldKind::kMessage &&
          seen.emplace(was.message, field->message).second) {
        waiting.emplace_back(was.message, field->message);
      }
    }
  }
  return known_[{&stored, &type}] = fit;
}

std::string TypeText(const FieldInfo& field) {
  if (field.shape == FieldShape::kMap) return "a map";
  std::string text(field.kind == FieldKind::kMessage ? field.message->full_name
                   : field.kind == FieldKind::kEnum  ? field.enumeration->full_name
                                                     : KindName(field.kind));
  if (field.bits != 0 && field.kind != FieldKind::kEnum && !text.ends_with(Cat(int{field.bits}))) {
    text += Cat(" of ", int{field.bits}, " bits");
  }
  return IsRepeated(field) ? "a list of " + text : text;
}

std::string Convert(const TypeInfo& stored, const TypeInfo& type, Pieces pieces,
                    std::vector<Misfit>& misfits) {
  Converter converter(misfits);
  converter.ConvertMessage(stored, type, pieces, false);
  return converter.out.Finish();
}

}  // namespace warren::detail::save
