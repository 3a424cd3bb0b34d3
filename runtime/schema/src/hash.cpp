#include <bit>
#include <cmath>

#include "warren/detail/codec/compare.h"
#include "warren/detail/codec/slots.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"
#include "warren/nesting.h"

namespace warren::detail {
namespace {

bool IsNaN(FieldKind kind, std::uint64_t bits) {
  if (kind == FieldKind::kDouble) return std::isnan(std::bit_cast<double>(bits));
  return kind == FieldKind::kFloat &&
         std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

class Hasher {
 public:
  Hasher(std::uint64_t seed, ReferenceMap map) : hash_(seed), options_{map, true} {}

  std::uint64_t Hash() const { return hash_; }

  // Each value is preceded by its field's number and each message ends with a zero, so different
  // messages fold different sequences.
  void FoldMessage(ConstView message, Nesting nesting) {
    for (const FieldInfo& field : message.type->fields) {
      if (field.transient) continue;
      if (IsRepeated(field)) {
        ForEachValue(message, field, [&](const void* value) { FoldValue(field, value, nesting); });
      } else if (IsPresent(message, field, options_)) {
        FoldValue(field, ValueAddress(message, field), nesting);
      }
    }
    Fold(0);
  }

 private:
  void Fold(std::uint64_t word) {
    hash_ = (hash_ ^ word) * 0x9E3779B97F4A7C15U + 1;
    hash_ ^= hash_ >> 32U;
  }

  void FoldValue(const FieldInfo& field, const void* value, Nesting nesting) {
    Fold(field.number);
    if (field.kind == FieldKind::kMessage) {
      // C++ can nest a value deeper than the stack would follow it.
      const Nesting inner = nesting.Into(field);
      return inner.TooDeep() ? Fold(0) : FoldMessage({*field.message, value}, inner);
    }
    const Raw raw = LoadRaw(field, value);
    if (field.kind == FieldKind::kEntity) return Fold(Translate(raw.number, options_.references));
    // Processors differ in the bits that they give a NaN.
    if (IsNaN(field.kind, raw.number)) return Fold(UINT64_MAX);
    if (!IsText(field.kind)) return Fold(raw.number);
    Fold(raw.text.size());
    for (std::size_t i = 0; i < raw.text.size(); i += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      for (const char c : raw.text.substr(i, sizeof word)) {
        word = (word << 8U) | static_cast<unsigned char>(c);
      }
      Fold(word);
    }
  }

  std::uint64_t hash_;
  EncodeOptions options_;
};

}  // namespace

std::uint64_t HashValue(ConstView message, std::uint64_t seed, ReferenceMap map) {
  Hasher hasher(seed, map);
  hasher.FoldMessage(message, {});
  return hasher.Hash();
}

}  // namespace warren::detail
