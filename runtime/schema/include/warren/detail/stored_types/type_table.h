#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "warren/detail/codec/wire.h"

namespace warren::detail::save {

/// Describes the types of a file's values as they are met, each after those of its fields. Types
/// that contain each other are adjacent, each after those that it always holds.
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
  /// The arguments of `IndexOf`.
  using Subject = std::pair<const TypeInfo*, const TypeInfo*>;
  /// The index that each member of the group that is being described has.
  using Group = std::map<Subject, std::uint32_t>;

  struct Member {
    const TypeInfo* owner;
    const FieldInfo* field;
    /// Of a message field's type.
    Subject inner;
  };

  std::vector<Member> MembersOf(Subject subject) const;
  /// Puts types that contain each other in an order that does not depend on which was met first.
  std::vector<Subject> InOrder(std::vector<Subject> group) const;
  /// The other types of their fields have been added.
  void AddGroup(std::span<const Subject> subjects);
  std::vector<std::string> Describe(std::span<const Subject> subjects, std::uint32_t first_index);
  void WriteField(WireWriter& out, const Member& member, const Group& group);
  std::uint32_t IndexOfEnum(const EnumInfo& type);

  bool with_transient_;
  WireWriter out_;
  std::uint32_t count_ = 0;
  std::map<Subject, std::uint32_t> by_types_;
  // Each load makes tables of its own, which mostly say the same.
  std::map<std::vector<std::string>, std::uint32_t> by_description_;
  std::map<std::string, std::uint32_t> enums_;
  std::map<std::string_view, std::uint32_t> by_name_;
};

}  // namespace warren::detail::save
