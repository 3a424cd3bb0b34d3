#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "warren/reflection.h"

namespace warren::detail {

constexpr std::uint64_t FoldWord(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 32U;
}

/// Hashes a type that holds only numbers, each of which is always there, as the bytes of those in
/// the order of their fields. So it needs no look at the type's table, and padding never counts.
class FlatHasher {
 public:
  /// Empty for any other type.
  static std::optional<FlatHasher> Of(const TypeInfo& type);

  std::uint64_t Hash(const void* value, std::uint64_t hash) {
    const auto* bytes = static_cast<const std::byte*>(value);
    if (HasNaN<float>(bytes, floats_) || HasNaN<double>(bytes, doubles_)) bytes = LevelNaNs(bytes);
    if (!packed_.empty()) bytes = Pack(bytes);
    std::uint64_t word = 0;
    // The last word overlaps the one before it, rather than reading past the end.
    for (std::size_t offset = 0; offset + sizeof word < size_; offset += sizeof word) {
      std::memcpy(&word, bytes + offset, sizeof word);
      hash = FoldWord(hash, word);
    }
    if (size_ != 0) std::memcpy(&word, bytes + size_ - sizeof word, sizeof word);
    return FoldWord(hash, word);
  }

 private:
  struct Span {
    std::size_t offset;
    std::size_t size;
  };

  template <class Real>
  static bool HasNaN(const std::byte* value, const std::vector<Span>& reals) {
    unsigned any = 0;
    for (const auto [offset, size] : reals) {
      const auto* numbers = reinterpret_cast<const Real*>(value + offset);
      for (std::size_t i = 0; i < size / sizeof(Real); ++i) any |= std::isnan(numbers[i]) ? 1U : 0U;
    }
    return any != 0;
  }

  static void Append(std::vector<Span>& spans, Span more);
  bool AddFields(const TypeInfo& type, std::size_t offset);
  /// A copy in which every NaN has the same bits, since processors differ in those that they give.
  const std::byte* LevelNaNs(const std::byte* value);
  const std::byte* Pack(const std::byte* value);

  std::vector<Span> spans_;
  std::vector<Span> floats_;
  std::vector<Span> doubles_;
  /// 0, or at least a word.
  std::size_t size_ = 0;
  /// Empty when the value starts with its bytes as they are hashed.
  std::vector<std::byte> packed_;
  std::vector<std::byte> levelled_;
};

}  // namespace warren::detail
