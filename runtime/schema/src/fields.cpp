#include "warren/fields.h"

#include <algorithm>
#include <bit>
#include <set>

#include "warren/detail/codec/compare.h"
#include "warren/detail/codec/maps.h"
#include "warren/detail/live_values.h"
#include "warren/nesting.h"

namespace warren {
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
  if (!detail::IsRepeated(field)) return detail::IsPresent(message, field) ? 1 : 0;
  if (field.shape != FieldShape::kMap || detail::IsHeapMap(field))
    return detail::ListSize(field, message.data);
  std::size_t distinct = 0;
  detail::ForEachEntry(field, message.data, [&](const void* /*entry*/) { ++distinct; });
  return distinct;
}

void ForEachValue(ConstView message, const FieldInfo& field, FunctionRef<void(const void*)> visit) {
  if (field.shape == FieldShape::kMap) {
    detail::ForEachEntry(field, message.data, visit);
  } else if (detail::IsRepeated(field)) {
    const std::size_t size = detail::ListSize(field, message.data);
    for (std::size_t i = 0; i < size; ++i) visit(detail::ListAt(field, message.data, i));
  } else if (detail::IsPresent(message, field)) {
    visit(ValueAddress(message, field));
  }
}

void ForEachMutableValue(View message, const FieldInfo& field, FunctionRef<void(void*)> visit) {
  // The defaults that an empty `Box` reads as are shared.
  if (detail::IsBoxed(field) && detail::IsPresent(message, field))
    detail::ResizeList(field, message.data, 1);
  ForEachValue(message, field, [&](const void* value) { visit(const_cast<void*>(value)); });
}

const void* ValueAddress(ConstView message, const FieldInfo& field) {
  if (!detail::IsBoxed(field)) return detail::Offset(message.data, field.layout.offset);
  return detail::ListSize(field, message.data) != 0 ? detail::ListAt(field, message.data, 0)
                                                    : detail::Defaults(*field.message);
}

void* MutableAddress(View message, const FieldInfo& field) {
  if (detail::IsBoxed(field)) detail::ResizeList(field, message.data, 1);
  return const_cast<void*>(ValueAddress(message, field));
}

const void* ElementAddress(ConstView message, const FieldInfo& field, std::size_t index) {
  return detail::ListAt(field, message.data, index);
}

void* MutableElement(View message, const FieldInfo& field, std::size_t index) {
  return detail::ListAt(field, message.data, index);
}

void SetCount(View message, const FieldInfo& field, std::size_t count) {
  detail::ResizeList(field, message.data, count);
}

bool SetEntry(View message, const FieldInfo& field, ConstView entry) {
  return detail::PutEntry(field, message.data, entry.data);
}

bool HasField(const TypeInfo& type, FieldTest wanted, FieldTest enters) {
  std::set<const TypeInfo*> seen;
  return SearchFields(type, wanted, enters, seen);
}

std::size_t detail::BytesOf(ConstView message) {
  std::size_t bytes = message.type->layout.size;
  if (message.type->layout.lifetime == nullptr) return bytes;
  for (const FieldInfo& field : message.type->fields) {
    const bool is_message = field.kind == FieldKind::kMessage;
    if (field.layout.container != nullptr)
      bytes += CountValues(message, field) * field.layout.stride;
    if (!is_message && !field.layout.heap_text) continue;
    ForEachValue(message, field, [&](const void* value) {
      bytes += is_message ? BytesOf({*field.message, value}) - field.message->layout.size
                          : static_cast<const std::string*>(value)->size();
    });
  }
  return bytes;
}

bool NestsTooDeep(ConstView message) { return GoesTooDeep(message, {}); }

Scalar ReadScalar(const FieldInfo& field, const void* value) {
  const detail::Raw raw = detail::LoadRaw(field, value);
  if (detail::IsText(field.kind)) return std::string(raw.text);
  if (detail::IsSigned(field.kind)) return static_cast<std::int64_t>(raw.number);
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
  if (!map) return;
  ForEachReference(message, [&](const FieldInfo& /*field*/, Entity& reference) {
    if (reference) reference = map(reference);
  });
}

void ForEachReference(View message, FunctionRef<void(const FieldInfo&, Entity&)> visit) {
  for (const FieldInfo& field : message.type->fields) {
    if (field.kind == FieldKind::kEntity) {
      ForEachMutableValue(message, field, [&](void* value) {
        Entity& reference = *static_cast<Entity*>(value);
        if (detail::RawBits(reference) != 0) visit(field, reference);
      });
    } else if (field.kind == FieldKind::kMessage) {
      if (detail::IsBoxed(field) && detail::ListSize(field, message.data) == 0) continue;
      ForEachMutableValue(message, field, [&](void* value) {
        ForEachReference({*field.message, value}, visit);
      });
    }
  }
}

}  // namespace warren
