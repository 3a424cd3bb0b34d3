#include "wire/packing.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "warren/components.warren.h"
#include "warren/math.h"

namespace warren::net {
namespace {

/// Whatever a server's C++ has put in a field must arrive, as it must in a save.
constexpr DecodeOptions kFromServer = {.lenient = true};

ConstView DefaultsOf(const TypeInfo& type) { return {type, type.layout.defaults(type)}; }

bool IsReal(const FieldInfo& field) {
  return field.kind == FieldKind::kFloat || field.kind == FieldKind::kDouble;
}

/// Whether the field is a fixed set of numbers.
bool IsFlat(ConstView defaults, const FieldInfo& field) {
  if (field.kind == FieldKind::kString || field.kind == FieldKind::kBytes) return false;
  if (field.kind != FieldKind::kMessage) {
    // Unpacking starts from the defaults, and makes nothing absent.
    return field.shape == FieldShape::kSingle ||
           (field.shape == FieldShape::kOptional && CountValues(defaults, field) == 0);
  }
  return field.shape == FieldShape::kSingle && !field.message->fields.empty() &&
         std::ranges::all_of(field.message->fields, [&](const FieldInfo& inner) {
           return IsFlat({*field.message, ValueAddress(defaults, field)}, inner);
         });
}

template <class T>
T Load(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
void Store(std::byte* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

/// Makes floats that are near each other integers that are, and undoes that.
template <class Integer>
Integer Ordered(Integer bits) {
  return bits < 0 ? bits ^ std::numeric_limits<Integer>::max() : bits;
}

std::int64_t ReadBits(const FieldInfo& field, const std::byte* address) {
  switch (field.layout.stride) {
    case 1:
      return Load<std::uint8_t>(address);
    case 2:
      return Load<std::int16_t>(address);
    case 4:
      return IsReal(field) ? Ordered(Load<std::int32_t>(address)) : Load<std::int32_t>(address);
    default:
      return IsReal(field) ? Ordered(Load<std::int64_t>(address)) : Load<std::int64_t>(address);
  }
}

void WriteBits(const FieldInfo& field, std::int64_t number, std::byte* address) {
  const auto narrow = static_cast<std::int32_t>(number);
  if (field.kind == FieldKind::kBool) return Store(address, number != 0);
  switch (field.layout.stride) {
    case 1:
      return Store(address, static_cast<std::uint8_t>(number));
    case 2:
      return Store(address, static_cast<std::int16_t>(number));
    case 4:
      return Store(address, IsReal(field) ? Ordered(narrow) : narrow);
    default:
      return Store(address, IsReal(field) ? Ordered(number) : number);
  }
}

void WriteSteps(const FieldInfo& field, std::int64_t steps, double step, std::byte* address) {
  double real = static_cast<double>(steps) * step;
  // Rounding takes no value out of its range.
  const double rounding = 0.501 * step;
  if (field.has_max && real > field.max && real - field.max <= rounding) real = field.max;
  if (field.has_min && real < field.min && field.min - real <= rounding) real = field.min;
  if (field.kind == FieldKind::kDouble) return Store(address, real);
  constexpr double kLargest = std::numeric_limits<float>::max();
  Store(address, static_cast<float>(std::clamp(real, -kLargest, kLargest)));
}

/// A rotation whose parts were rounded would also scale what it turns.
void Renormalize(std::byte* address, double step) {
  const auto rotation = Load<Quaternionf>(address);
  const float length = Length(Vector4f{rotation.x, rotation.y, rotation.z, rotation.w});
  if (length > 0 && std::abs(length - 1) <= step) Store(address, Normalized(rotation));
}

}  // namespace

Packing::Packing(const TypeInfo& type)
    : type_(&type), is_transform_(&type == &TypeOf<TransformComponent>()) {
  for (const FieldInfo& field : type.fields) {
    if (IsFlat(DefaultsOf(type), field)) {
      const std::size_t first = numbers_.size();
      AddNumbers(type, 0, field, 0);
      groups_.push_back({&field, first, numbers_.size() - first});
      continue;
    }
    const auto partner = std::ranges::find_if(rest_, [&](const Rest& other) {
      return !field.oneof.empty() && other.field->oneof == field.oneof;
    });
    const std::size_t patch = partner != rest_.end() ? partner->patch : patch_count_++;
    rest_.push_back({&field, patch});
  }
  std::ranges::sort(rest_, {}, [](const Rest& rest) { return rest.field->number; });
}

void Packing::AddNumbers(const TypeInfo& holder, std::size_t offset, const FieldInfo& field,
                         double precision) {
  if (field.precision != 0) precision = field.precision;
  if (field.kind == FieldKind::kMessage) {
    for (const FieldInfo& inner : field.message->fields) {
      AddNumbers(*field.message, offset + field.layout.offset, inner, precision);
    }
    return;
  }
  if (field.shape == FieldShape::kOptional) numbers_.push_back({&holder, offset, &field, 0, true});
  numbers_.push_back({&holder, offset, &field, IsReal(field) ? precision : 0, false});
  is_rounded_ = is_rounded_ || numbers_.back().precision != 0;
}

double Packing::StepOf(std::size_t group, const Number& number, const Grain& grain) const {
  if (grain.exact) return 0;
  if (!is_transform_ || !IsReal(*number.field)) return number.precision;
  return group == 0 ? grain.position : grain.rotation;
}

void Packing::Pack(std::span<const ConstView> instances, Audience audience, Packed& packed) const {
  packed.count = instances.size();
  const auto pack_all = [&] {
    packed.numbers.clear();
    return std::ranges::all_of(instances, [&](ConstView instance) {
      return PackNumbers(instance.data, audience, packed.grain, packed.numbers);
    });
  };
  if (!pack_all()) {
    packed.grain = {};
    pack_all();
  }
  packed.patches.assign(instances.size() * patch_count_, {});
  for (std::size_t i = 0; i < instances.size() && patch_count_ != 0; ++i) {
    PackPatches(instances[i], audience,
                std::span(packed.patches).subspan(i * patch_count_, patch_count_));
  }
}

bool Packing::PackNumbers(const void* value, Audience audience, const Grain& grain,
                          std::vector<std::int64_t>& out) const {
  constexpr double kMostSteps = 1e15;
  bool suits = true;
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    const Group& group = groups_[g];
    const bool hidden = group.field->owner_only && audience != Audience::kOwner;
    const auto* base = static_cast<const std::byte*>(hidden ? DefaultsOf(*type_).data : value);
    for (const Number& number : std::span(numbers_).subspan(group.first, group.count)) {
      const FieldInfo& field = *number.field;
      const std::byte* address = base + number.offset + field.layout.offset;
      const double step = StepOf(g, number, grain);
      if (number.presence) {
        out.push_back(CountValues({*number.holder, base + number.offset}, field) != 0 ? 1 : 0);
      } else if (step == 0) {
        out.push_back(ReadBits(field, address));
      } else {
        const double steps =
            (field.kind == FieldKind::kFloat ? Load<float>(address) : Load<double>(address)) / step;
        const bool fits = std::abs(steps) < kMostSteps;
        out.push_back(fits ? std::llround(steps) : 0);
        suits = suits && fits;
      }
    }
  }
  return suits;
}

void Packing::PackPatches(ConstView value, Audience audience, std::span<std::string> out) const {
  SplitPatch(PatchFromDefaults(value), [&](std::uint32_t number, std::string_view record) {
    const auto rest = std::ranges::lower_bound(rest_, number, {},
                                               [](const Rest& each) { return each.field->number; });
    if (rest == rest_.end() || rest->field->number != number) return;
    if (!rest->field->owner_only || audience == Audience::kOwner) out[rest->patch] += record;
  });
}

std::vector<std::int64_t> Packing::Defaults(const Grain& grain) const {
  std::vector<std::int64_t> numbers;
  numbers.reserve(numbers_.size());
  PackNumbers(DefaultsOf(*type_).data, Audience::kOwner, grain, numbers);
  return numbers;
}

Fault Packing::Unpack(const Packed& packed, std::vector<Value>& instances) const {
  for (std::size_t i = 0; i < packed.count; ++i) {
    Value& value = instances.emplace_back(*type_);
    std::string patch;
    for (std::size_t p = 0; p < patch_count_; ++p) patch += packed.patches[i * patch_count_ + p];
    if (Fault fault = patch.empty() ? Fault() : ApplyReceived(patch, value, kFromServer)) {
      return fault;
    }
    UnpackNumbers(packed.numbers.data() + i * numbers_.size(), packed.grain,
                  static_cast<std::byte*>(value.Data()));
  }
  return {};
}

void Packing::UnpackNumbers(const std::int64_t* in, const Grain& grain, std::byte* value) const {
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    const Group& group = groups_[g];
    for (std::size_t n = group.first; n < group.first + group.count; ++n) {
      const Number& number = numbers_[n];
      const FieldInfo& field = *number.field;
      std::byte* holder = value + number.offset;
      const double step = StepOf(g, number, grain);
      if (number.presence && in[n] == 0) {
        ++n;
      } else if (number.presence) {
        MarkPresent({*number.holder, holder}, field);
      } else if (step == 0) {
        WriteBits(field, in[n], holder + field.layout.offset);
      } else {
        WriteSteps(field, in[n], step, holder + field.layout.offset);
        const bool ends_rotation =
            number.holder == &TypeOf<Quaternionf>() && &field == &number.holder->fields.back();
        if (ends_rotation) Renormalize(holder, step);
      }
    }
  }
}

}  // namespace warren::net
