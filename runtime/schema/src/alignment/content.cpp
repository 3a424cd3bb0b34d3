#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "warren/detail/alignment.h"
#include "warren/detail/codec/compare.h"
#include "warren/detail/live_values.h"

namespace warren::detail {
namespace {

constexpr float kNoNumber = std::numeric_limits<float>::quiet_NaN();

float NumberOf(const FieldInfo& field, const void* value) {
  if (IsRepeated(field) || IsText(field.kind) || field.kind == FieldKind::kEnum) return kNoNumber;
  const std::uint64_t bits = LoadNumber(field, value);
  double number = kNoNumber;
  if (field.kind == FieldKind::kFloat)
    number = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (field.kind == FieldKind::kDouble) number = std::bit_cast<double>(bits);
  if (IsSigned(field.kind)) number = static_cast<double>(static_cast<std::int64_t>(bits));
  if (IsUnsigned(field.kind)) number = static_cast<double>(bits);
  constexpr double kLargest = 1e30;
  return std::abs(number) < kLargest ? static_cast<float>(number) : kNoNumber;
}

std::uint64_t DigestOf(const FieldInfo& field, const void* value, ReferenceMap map) {
  if (field.kind == FieldKind::kMessage) return HashValue({*field.message, value}, 0, map);
  const Raw raw = LoadRaw(field, value);
  if (IsText(field.kind)) return TypeIdOf(raw.text);
  return field.kind == FieldKind::kEntity ? Translate(raw.number, map) : raw.number;
}

}  // namespace

std::uint64_t MixHashes(std::uint64_t first, std::uint64_t second) {
  const std::uint64_t mixed = (std::rotl(first, 27) + 1) * 0xD6E8FEB86659FD93U ^ second;
  return (mixed ^ (mixed >> 32U)) * 0x9E3779B97F4A7C15U;
}

void Content::Add(std::uint64_t place, ConstView message, bool with_state, ReferenceMap map) {
  for (const FieldInfo& field : message.type->fields) {
    if (field.transient || (field.state && !with_state)) continue;
    const std::uint64_t inner = MixHashes(place, field.number);
    const void* own = ValueAddress(message, field);
    if (!IsRepeated(field) && !IsPresent(message, field)) continue;
    if (!IsRepeated(field) && field.kind == FieldKind::kMessage) {
      Add(inner, {*field.message, own}, with_state, map);
      continue;
    }
    std::uint64_t digest = 0;
    ForEachValue(message, field, [&](const void* value) {
      digest = MixHashes(digest, DigestOf(field, value, map));
    });
    Add(inner, digest);
    traits_.back().number = NumberOf(field, own);
  }
}

void Content::Add(std::uint64_t place, std::uint64_t digest) {
  traits_.push_back({static_cast<std::uint32_t>(MixHashes(0, place) >> 32U), kNoNumber, digest});
}

void Content::Seal() {
  std::sort(traits_.begin(), traits_.end(), [](const Trait& a, const Trait& b) {
    return a.place != b.place ? a.place < b.place : a.digest < b.digest;
  });
  for (const Trait& trait : traits_) {
    digest_ = MixHashes(MixHashes(digest_, trait.place), trait.digest);
  }
}

Content::Distance Content::DistanceTo(const Content& other) const {
  Distance distance;
  auto a = traits_.begin();
  auto b = other.traits_.begin();
  while (a != traits_.end() && b != other.traits_.end()) {
    if (a->place != b->place) {
      ++distance.differing;
      ++(a->place < b->place ? a : b);
      continue;
    }
    distance.differing += a->digest != b->digest ? 1 : 0;
    const double apart = std::abs(double{a->number} - b->number);
    // The root keeps a field of large numbers from drowning the others. It is exactly rounded, so
    // every platform pairs alike.
    distance.gap += std::isnan(apart) ? 0 : std::sqrt(apart);
    ++a;
    ++b;
  }
  distance.differing += static_cast<std::size_t>((traits_.end() - a) + (other.traits_.end() - b));
  return distance;
}

}  // namespace warren::detail
