#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "yaml/source_file.h"

namespace warren::authoring {

struct Pair;

/// One value of a YAML document, with aliases and `<<` already resolved. It borrows from its
/// `Document`. A missing value is located at its key.
struct YamlNode : Place {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };
  enum class Style : std::uint8_t { kPlain, kQuoted, kBinary };

  bool IsNull() const { return kind == Kind::kNull; }
  bool IsScalar() const { return kind == Kind::kScalar; }
  bool IsList() const { return kind == Kind::kList; }
  bool IsMap() const { return kind == Kind::kMap; }

  /// A scalar's text, or the word `null` as a null value spelled it. Otherwise empty.
  std::string_view Text() const {
    if (IsList() || IsMap()) return {};
    return {static_cast<const char*>(data), size};
  }
  /// Empty unless this is a list.
  std::span<const YamlNode> Items() const {
    return {IsList() ? static_cast<const YamlNode*>(data) : nullptr, IsList() ? size : 0};
  }
  /// A list's items, nothing for no value, and otherwise this value alone.
  std::span<const YamlNode> OneOrMany() const {
    return IsList() || IsNull() ? Items() : std::span<const YamlNode>(this, 1);
  }
  /// Empty unless this is a map. The keys are distinct scalars.
  std::span<const Pair> Pairs() const;

  const void* data = nullptr;
  std::uint32_t size = 0;
  Kind kind = Kind::kNull;
  Style style = Style::kPlain;
};

struct Pair {
  YamlNode key;
  YamlNode value;
};

inline std::span<const Pair> YamlNode::Pairs() const {
  return {IsMap() ? static_cast<const Pair*>(data) : nullptr, IsMap() ? size : 0};
}

}  // namespace warren::authoring
