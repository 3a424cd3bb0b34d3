#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "wire.h"

namespace warren::detail::save {

/// Describes the types of a file's values as they are met, each after those of its fields.
class TypeTable {
 public:
  explicit TypeTable(bool with_transient = false) : with_transient_(with_transient) {}

  /// With `kept`, the type also has the fields of that one which are unknown to it.
  std::uint32_t IndexOf(const TypeInfo& type, const TypeInfo* kept = nullptr);
  /// For a type of which no value is stored.
  std::uint32_t IndexOfName(std::string_view name);

  /// Fields of a `Save`.
  std::string_view Written() const { return out_.Written(); }

 private:
  void WriteField(WireWriter& out, const TypeInfo& owner, const FieldInfo& field,
                  const TypeInfo* kept);
  std::uint32_t IndexOfEnum(const EnumInfo& type);

  bool with_transient_;
  WireWriter out_;
  std::uint32_t count_ = 0;
  std::map<std::pair<const TypeInfo*, const TypeInfo*>, std::uint32_t> by_types_;
  // Each load makes tables of its own, which mostly say the same.
  std::map<std::string, std::uint32_t> by_description_;
  std::map<std::string, std::uint32_t> enums_;
  std::map<std::string_view, std::uint32_t> by_name_;
};

}  // namespace warren::detail::save
