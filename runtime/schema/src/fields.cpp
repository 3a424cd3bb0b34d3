#include "warren/detail/fields.h"

#include <algorithm>
#include <bit>
#include <set>

#include "compare.h"
#include "maps.h"
#include "warren/detail/nesting.h"

namespace warren::detail {
namespace {

bool SearchFields(const TypeInfo& type, FieldTest wanted, FieldTest enters,
                  std::set<const TypeInfo*>& seen) {
  return std::any_of(type.fields.begin(), type.fields.end(), [&](const FieldInfo& field) {
    if (wanted(field)) return true;
    if (field.kind != FieldKind::kMessage || (enters && !enters(field))) return false;
    return (!field.recursive || seen.insert(field.message).second) &&
           SearchFields(*field.message, wanted, enters, seen);
  });
}

bool GoesTooDeep(ConstView message, Nesting nesting) {
  bool too_deep = nesting.TooDeep();
  // What holds a recursive field owns memory.
  if (message.type->layout.lifetime == nullptr) return too_deep;
  for (const FieldInfo& field : message.type->fields) {
    if (too_deep || field.kind != FieldKind::kMessage) continue;
    ForEachValue(message, field, [&](const void* value) {
      too_deep = too_deep || GoesTooDeep({*field.message, value}, nesting.Into(field));
    });
  }
  return too_deep;
}

}  // namespace

const FieldInfo* FindField(const TypeInfo& type, std::uint32_t number) {
  // Most schemas number their fields 1, 2, 3 and so on.
  const std::size_t guess = number - 1;
  if (guess < type.fields.size() && type.fields[guess].number == number) return &type.fields[guess];
  for (const FieldInfo& field : type.fields) {
    if (field.number == number) return &field;
  }
  return nullptr;
}

std::size_t CountValues(ConstView message, const FieldInfo& field) {
  if (!IsRepeated(field)) return IsPresent(message, field) ? 1 : 0;
  if (field.shape != FieldShape::kMap || IsHeapMap(field)) return ListSize(field, message.data);
  std::size_t distinct = 0;
  ForEachEntry(field, message.data, [&](const void* /*entry*/) { ++distinct; });
  return distinct;
}

void ForEachValue(ConstView message, const FieldInfo& field, FunctionRef<void(const void*)> visit) {
  if (field.shape == FieldShape::kMap) {
    ForEachEntry(field, message.data, visit);
  } else if (IsRepeated(field)) {
    const std::size_t size = ListSize(field, message.data);
    for (std::size_t i = 0; i < size; ++i) visit(ListAt(field, message.data, i));
  } else if (IsPresent(message, field)) {
    visit(ValueAddress(message, field));
  }
}

const void* ValueAddress(ConstView message, const FieldInfo& field) {
  if (!IsBoxed(field)) return Offset(message.data, field.layout.offset);
  return ListSize(field, message.data) != 0 ? ListAt(field, message.data, 0)
                                            : Defaults(*field.message);
}

void* MutableAddress(View message, const FieldInfo& field) {
  if (IsBoxed(field)) ResizeList(field, message.data, 1);
  return const_cast<void*>(ValueAddress(message, field));
}

bool HasField(const TypeInfo& type, FieldTest wanted, FieldTest enters) {
  std::set<const TypeInfo*> seen;
  return SearchFields(type, wanted, enters, seen);
}

bool NestsTooDeep(ConstView message) { return GoesTooDeep(message, {}); }

Scalar ReadScalar(const FieldInfo& field, const void* value) {
  const Raw raw = LoadRaw(field, value);
  if (IsText(field.kind)) return std::string(raw.text);
  if (IsSigned(field.kind)) return static_cast<std::int64_t>(raw.number);
  switch (field.kind) {
    case FieldKind::kBool:
      return raw.number != 0;
    case FieldKind::kFloat:
      return double{std::bit_cast<float>(static_cast<std::uint32_t>(raw.number))};
    case FieldKind::kDouble:
      return std::bit_cast<double>(raw.number);
    case FieldKind::kEntity:
      return Entity::FromBits(raw.number);
    default:
      return raw.number;
  }
}

bool HasReferences(const TypeInfo& type) {
  return HasField(type, [](const FieldInfo& field) { return field.kind == FieldKind::kEntity; });
}

void RemapReferences(View message, ReferenceMap map) {
  for (const FieldInfo& field : message.type->fields) {
    if (field.kind == FieldKind::kEntity) {
      ForEachValue(message, field, [&](const void* value) {
        Store(const_cast<void*>(value), Translate(Load<std::uint64_t>(value), map));
      });
    } else if (field.kind == FieldKind::kMessage) {
      if (IsBoxed(field) && ListSize(field, message.data) == 0) continue;
      ForEachValue(message, field, [&](const void* value) {
        RemapReferences({*field.message, const_cast<void*>(value)}, map);
      });
    }
  }
}

}  // namespace warren::detail
