#include "wire/type_table.h"

#include <bit>
#include <map>
#include <string>

#include "warren/components.warren.h"
#include "warren/value_patch.h"

namespace warren::net {
namespace {

template <class... Numbers>
void Describe(std::string& text, Numbers... numbers) {
  ((text += std::to_string(static_cast<std::uint64_t>(numbers)) + ' '), ...);
}

static_assert(static_cast<int>(FieldKind::kEntity) == 17 && static_cast<int>(FieldShape::kMap) == 5,
              "the numbers of kinds and shapes are part of the protocol");

/// Names and comments are left out, since the wire does not depend on them.
/// `met` numbers the types of the recursive fields so far, each of which is described once.
void DescribeFields(std::string& text, const TypeInfo& type,
                    std::map<const TypeInfo*, std::size_t>& met) {
  text += '{' + Diff({}, {type, type.layout.defaults(type)}).bytes;
  for (const FieldInfo& field : type.fields) {
    Describe(text, field.number, field.kind, field.shape, field.bits, field.max_count,
             field.max_size, field.fixed_length, field.has_min, field.has_max,
             std::bit_cast<std::uint64_t>(field.min), std::bit_cast<std::uint64_t>(field.max));
    if (field.precision != 0) Describe(text, std::bit_cast<std::uint64_t>(field.precision));
    if (field.owner_only) text += "owner_only ";
    if (field.recursive) {
      const auto [entry, is_new] = met.emplace(field.message, met.size());
      Describe(text, entry->second);
      if (!is_new) continue;
    }
    if (field.kind == FieldKind::kMessage) DescribeFields(text, *field.message, met);
    if (field.kind != FieldKind::kEnum) continue;
    Describe(text, field.enumeration->flags);
    for (const EnumValueInfo& value : field.enumeration->values) Describe(text, value.number);
  }
  text += '}';
}

std::uint64_t ShapeOf(const TypeInfo& type) {
  std::string text;
  Describe(text, type.replicate, type.multi, type.from_client);
  if (type.owner_only) text += "owner_only ";
  if (type.input) text += "input ";
  std::map<const TypeInfo*, std::size_t> met;
  DescribeFields(text, type, met);
  return TypeIdOf(text);
}

Departure WrongSchema(const TypeInfo& type, std::string_view how) {
  return {LeaveReason::kWrongSchema, std::string(type.full_name) + std::string(how)};
}

}  // namespace

TypeTable::TypeTable(const Schema& schema) {
  // The first has the shortest code, and transforms change most.
  const TypeInfo* transform = schema.Find(TypeOf<TransformComponent>().id);
  if (transform != nullptr && transform->replicate) Add(transform);
  for (const TypeInfo* type : schema.Types()) {
    if (type->replicate && type != transform) Add(type);
  }
  components_ = Size();
  for (const TypeInfo* type : schema.Types()) {
    if (type->kind == TypeKind::kEvent || (type->input && !type->replicate)) Add(type);
  }
}

std::optional<TypeTable> TypeTable::Adopt(const Schema& schema, std::span<const TypeId> ids) {
  TypeTable table;
  for (const TypeId id : ids) {
    const TypeInfo* type = schema.Find(id);
    if (type != nullptr && type->id != id) type = nullptr;  // It was renamed from that.
    if (type != nullptr && type->replicate) {
      if (table.components_++ != table.Size()) return {};
    } else if (type != nullptr && type->kind != TypeKind::kEvent && !type->input) {
      type = nullptr;
    }
    if (table.indices_.contains(id)) return {};
    table.Add(type);
  }
  return table;
}

void TypeTable::Add(const TypeInfo* type) {
  if (type != nullptr) indices_.emplace(type->id, Size());
  if (type != nullptr && type->replicate) packings_.emplace_back(*type);
  types_.push_back(type);
  references_.push_back(type != nullptr && warren::HasReferences(*type));
  shapes_.push_back(type != nullptr ? ShapeOf(*type) : 0);
}

std::optional<TypeIndex> TypeTable::IndexOf(const TypeInfo& type) const {
  const auto found = indices_.find(type.id);
  if (found == indices_.end() || types_[found->second] != &type) return {};
  return found->second;
}

std::vector<wire::TypeDigest> TypeTable::Digests() const {
  std::vector<wire::TypeDigest> digests(Size());
  for (TypeIndex i = 0; i < Size(); ++i) {
    digests[i].id = types_[i]->id;
    digests[i].shape = shapes_[i];
    digests[i].component = i < components_;
  }
  return digests;
}

Fault TypeTable::Compare(std::span<const wire::TypeDigest> client) const {
  std::vector<bool> shared(Size());
  bool extra = false;
  for (const wire::TypeDigest& digest : client) {
    const auto found = indices_.find(digest.id);
    if (found == indices_.end()) {
      extra = extra || digest.component;
    } else if (shapes_[found->second] != digest.shape) {
      return WrongSchema(*types_[found->second], " differs between the server and the client");
    } else {
      shared[found->second] = true;
    }
  }
  for (TypeIndex i = 0; i < components_; ++i) {
    if (!shared[i]) return WrongSchema(*types_[i], " replicates on the server, but not the client");
  }
  if (!extra) return {};
  return Departure{LeaveReason::kWrongSchema,
                   "a component replicates on the client, but not the server"};
}

}  // namespace warren::net
