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

void FlatHasher::Append(std::vector<Span>& spans, Span more) {
  if (spans.empty() || spans.back().offset + spans.back().size != more.offset)
    spans.push_back({more.offset, 0});
  spans.back().size += more.size;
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
      Append(spans_, {at, stride});
      if (field.kind == FieldKind::kFloat) Append(floats_, {at, stride});
      if (field.kind == FieldKind::kDouble) Append(doubles_, {at, stride});
      size_ += stride;
    }
  }
  return true;
}

const std::byte* FlatHasher::LevelNaNs(const std::byte* value) {
  for (const auto [offset, size] : spans_) {
    levelled_.resize(std::max(levelled_.size(), offset + size));
    std::memcpy(&levelled_[offset], value + offset, size);
  }
  const auto level = [&](auto number, const std::vector<Span>& reals) {
    for (const Span& span : reals) {
      for (std::size_t at = span.offset; at < span.offset + span.size; at += sizeof number) {
        std::memcpy(&number, value + at, sizeof number);
        if (std::isnan(number)) std::memset(&levelled_[at], 0xff, sizeof number);
      }
    }
  };
  level(0.0F, floats_);
  level(0.0, doubles_);
  return levelled_.data();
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
