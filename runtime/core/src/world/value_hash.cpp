#include "world/value_hash.h"

#include <algorithm>
#include <bit>

#include "store/component_type.h"

namespace warren::detail {

static_assert(std::endian::native == std::endian::little, "a hash must be the same everywhere");

std::optional<FlatHasher> FlatHasher::Of(const TypeInfo& type) {
  FlatHasher hasher;
  if (!hasher.AddFields(type, 0)) return {};
  if (hasher.spans_.empty()) return hasher;
  const bool whole_words = hasher.size_ >= sizeof(std::uint64_t);
  hasher.size_ = std::max(hasher.size_, sizeof(std::uint64_t));
  if (hasher.spans_.size() > 1 || hasher.spans_.front().offset != 0 || !whole_words) {
    hasher.packed_.resize(hasher.size_);
  }
  return hasher;
}

bool FlatHasher::AddFields(const TypeInfo& type, std::size_t offset) {
  for (const FieldInfo& field : type.fields) {
    if (field.transient) continue;
    const bool fixed = field.shape == FieldShape::kSingle || field.shape == FieldShape::kArray;
    if (!fixed || field.layout.container != nullptr || field.kind == FieldKind::kString ||
        field.kind == FieldKind::kBytes || field.kind == FieldKind::kEntity) {
      return false;
    }
    const std::size_t stride = field.layout.stride;
    for (std::size_t i = 0; i < (field.shape == FieldShape::kArray ? field.max_count : 1); ++i) {
      const std::size_t at = offset + field.layout.offset + i * stride;
      if (field.kind == FieldKind::kMessage) {
        if (!AddFields(*field.message, at)) return false;
        continue;
      }
      if (spans_.empty() || spans_.back().offset + spans_.back().size != at)
        spans_.push_back({at, 0});
      spans_.back().size += stride;
      size_ += stride;
    }
  }
  return true;
}

const std::byte* FlatHasher::Pack(const std::byte* value) {
  std::byte* out = packed_.data();
  for (const auto [offset, size] : spans_) {
    CopyBytes(out, value + offset, size);
    out += size;
  }
  return packed_.data();
}

}  // namespace warren::detail
