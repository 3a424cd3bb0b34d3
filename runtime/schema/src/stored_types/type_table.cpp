#include "warren/detail/stored_types/type_table.h"

#include <algorithm>

#include "warren/detail/cycles.h"
#include "warren/detail/stored_types/numbers.h"
#include "warren/detail/stored_types/stored_fields.h"
#include "warren/fields.h"
#include "warren/value_patch.h"

namespace warren::detail::save {
namespace {

/// An absent field is saved as a clear, which does not say what the game then read.
void WriteDefault(WireWriter& out, const TypeInfo& owner, const FieldInfo& field) {
  if (field.shape != FieldShape::kOptional && field.shape != FieldShape::kOneof) return;
  const void* value = ValueAddress({owner, Defaults(owner)}, field);
  if (field.kind != FieldKind::kMessage && LoadRaw(field, value) == Raw()) return;
  const std::size_t start = out.Begin(MemberField::kDefault);
  if (field.kind == FieldKind::kMessage) {
    out.TextField(field.number, Diff({}, {*field.message, value}, {.skip_transient = true}).bytes);
  } else {
    out.Field(field.number, field.kind, LoadRaw(field, value));
  }
  out.End(start);
}

}  // namespace

std::uint32_t TypeTable::IndexOf(const TypeInfo& type, const TypeInfo* kept) {
  if (const auto found = by_types_.find({&type, kept}); found != by_types_.end()) {
    return found->second;
  }
  std::vector<Subject> subjects = {{&type, kept}};
  std::map<Subject, std::size_t> places = {{subjects[0], 0}};
  Graph graph;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    graph.emplace_back();
    for (const Member& member : MembersOf(subjects[i])) {
      if (member.inner.first == nullptr || by_types_.contains(member.inner)) continue;
      const auto [place, is_new] = places.emplace(member.inner, subjects.size());
      if (is_new) subjects.push_back(member.inner);
      graph[i].push_back(place->second);
    }
  }
  for (const std::vector<std::size_t>& cycle : GroupCycles(graph)) {
    std::vector<Subject> group;
    group.reserve(cycle.size());
    for (const std::size_t place : cycle) group.push_back(subjects[place]);
    AddGroup(InOrder(std::move(group)));
  }
  return by_types_.at(subjects[0]);
}

std::vector<TypeTable::Member> TypeTable::MembersOf(Subject subject) const {
  const auto [type, kept] = subject;
  std::vector<Member> members;
  for (const FieldInfo& field : type->fields) {
    if (field.transient && !with_transient_) continue;
    members.push_back(
        {type, &field, {field.message, kept != nullptr ? StoredTypeOf(*kept, field) : nullptr}});
  }
  for (const FieldInfo& field : kept != nullptr ? kept->fields : std::span<const FieldInfo>()) {
    if (IsUnknown(*type, field.number)) members.push_back({kept, &field, {field.message, nullptr}});
  }
  return members;
}

std::vector<TypeTable::Subject> TypeTable::InOrder(std::vector<Subject> group) const {
  if (group.size() == 1) return group;
  std::stable_sort(group.begin(), group.end(),
                   [](Subject a, Subject b) { return a.first->full_name < b.first->full_name; });
  std::map<Subject, std::size_t> places;
  for (const Subject& subject : group) places.emplace(subject, places.size());
  Graph always_holds(group.size());
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const Member& member : MembersOf(group[i])) {
      if (member.field->shape == FieldShape::kSingle && places.contains(member.inner)) {
        always_holds[i].push_back(places[member.inner]);
      }
    }
  }
  std::vector<Subject> ordered;
  for (const std::vector<std::size_t>& alone : GroupCycles(always_holds)) {
    ordered.push_back(group[alone.front()]);
  }
  return ordered;
}

void TypeTable::AddGroup(std::span<const Subject> subjects) {
  // No type has an index this high, so equal groups are described alike wherever they would go.
  constexpr std::uint32_t kAnywhere = 1U << 31U;
  const auto [entry, is_new] = by_description_.emplace(Describe(subjects, kAnywhere), count_);
  if (is_new) {
    for (const std::string& type : Describe(subjects, count_))
      out_.TextField(TypeListField::kTypes, type);
    for (const Subject& subject : subjects) by_name_.emplace(subject.first->full_name, count_++);
  }
  std::uint32_t index = entry->second;
  for (const Subject& subject : subjects) by_types_[subject] = index++;
}

std::vector<std::string> TypeTable::Describe(std::span<const Subject> subjects,
                                             std::uint32_t first_index) {
  Group group;
  for (const Subject& subject : subjects) group[subject] = first_index++;
  std::vector<std::string> descriptions;
  for (const Subject& subject : subjects) {
    WireWriter out;
    out.TextField(TypeField::kName, subject.first->full_name);
    for (const std::string_view name : subject.first->renamed_from)
      out.TextField(TypeField::kRenamedFrom, name);
    for (const Member& member : MembersOf(subject)) WriteField(out, member, group);
    descriptions.emplace_back(out.Written());
  }
  return descriptions;
}

std::uint32_t TypeTable::IndexOfName(std::string_view name) {
  const auto [entry, is_new] = by_name_.emplace(name, count_);
  if (is_new) {
    out_.TextField(TypeListField::kTypeNames, name);
    ++count_;
  }
  return entry->second;
}

void TypeTable::WriteField(WireWriter& out, const Member& member, const Group& group) {
  const FieldInfo& field = *member.field;
  const bool in_group = group.contains(member.inner);
  const FieldShape shape = field.shape == FieldShape::kArray ? FieldShape::kList : field.shape;
  const std::size_t start = out.Begin(TypeField::kMembers);
  WriteUnlessZero(out, MemberField::kNumber, field.number);
  WriteUnlessEmpty(out, MemberField::kName, field.name);
  WriteUnlessZero(out, MemberField::kKind, static_cast<std::uint32_t>(field.kind));
  WriteUnlessZero(out, MemberField::kShape, static_cast<std::uint32_t>(shape));
  WriteUnlessZero(out, MemberField::kBits, field.bits);
  if (field.kind == FieldKind::kMessage) {
    WriteUnlessZero(out, MemberField::kType, (in_group ? group : by_types_).at(member.inner));
  } else if (field.kind == FieldKind::kEnum) {
    WriteUnlessZero(out, MemberField::kType, IndexOfEnum(*field.enumeration));
  }
  WriteUnlessEmpty(out, MemberField::kOneof, field.oneof);
  if (!in_group) WriteDefault(out, *member.owner, field);
  for (const std::string_view name : field.renamed_from)
    out.TextField(MemberField::kRenamedFrom, name);
  out.End(start);
}

std::uint32_t TypeTable::IndexOfEnum(const EnumInfo& type) {
  WireWriter description;
  description.TextField(TypeField::kName, type.full_name);
  for (const EnumValueInfo& value : type.values) {
    const std::size_t start = description.Begin(TypeField::kMembers);
    description.Field(MemberField::kNumber, FieldKind::kUInt32,
                      {static_cast<std::uint32_t>(value.number)});
    description.TextField(MemberField::kName, value.name);
    description.End(start);
  }
  WriteUnlessZero(description, TypeField::kFlags, type.flags ? 1 : 0);
  WriteUnlessZero(description, TypeField::kOpen, type.open ? 1 : 0);
  const auto [entry, is_new] = enums_.emplace(description.Written(), enums_.size());
  if (is_new) out_.TextField(TypeListField::kEnums, entry->first);
  return entry->second;
}

}  // namespace warren::detail::save
