#include "warren/detail/codec/slots.h"

#include <algorithm>
#include <string>

#include "warren/detail/codec/maps.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

// Where the contents of a `Bytes<N>` start.
constexpr std::size_t kBytesHeader = sizeof(std::uint32_t);

bool HasFlag(const FieldInfo& field) {
  return field.shape == FieldShape::kOptional && !field.recursive;
}

void ResetValue(View message, const FieldInfo& field) {
  if (field.recursive) return ResizeList(field, message.data, 0);
  const std::uint32_t offset = field.layout.offset;
  CopyValue(field, Offset(message.data, offset), Offset(Defaults(*message.type), offset));
}

}  // namespace

std::string_view LoadText(const FieldInfo& field, const void* value) {
  if (field.layout.heap_text) return *static_cast<const std::string*>(value);
  const char* chars = static_cast<const char*>(value);
  if (field.kind == FieldKind::kString) {
    const std::string_view room(chars, field.max_size);
    return room.substr(0, room.find('\0'));
  }
  if (field.fixed_length) return {chars, field.max_size};
  return {chars + kBytesHeader, std::min(Load<std::uint32_t>(value), field.max_size)};
}

void StoreText(const FieldInfo& field, void* value, std::string_view text) {
  if (field.layout.heap_text) {
    std::string& string = *static_cast<std::string*>(value);
    string = text;
    if (field.fixed_length) string.resize(field.max_size);
    return;
  }
  char* chars = static_cast<char*>(value);
  if (field.kind == FieldKind::kBytes && !field.fixed_length) {
    Store(value, static_cast<std::uint32_t>(text.size()));
    chars += kBytesHeader;
  }
  if (field.kind == FieldKind::kString) text = text.substr(0, field.max_size - 1);
  std::fill(std::copy(text.begin(), text.end(), chars), chars + field.max_size, '\0');
}

void CopyValue(const FieldInfo& field, void* to, const void* from) {
  if (to == from) return;
  if (field.kind == FieldKind::kMessage) {
    Assign({*field.message, to}, {*field.message, from});
  } else if (field.layout.heap_text) {
    *static_cast<std::string*>(to) = *static_cast<const std::string*>(from);
  } else {
    std::memcpy(to, from, field.layout.stride);
  }
}

void CopyField(const FieldInfo& field, void* to, const void* from) {
  const FieldLayout& layout = field.layout;
  if (IsHeapMap(field)) {
    ResizeList(field, to, 0);
    ForEachEntry(field, from, [&](const void* entry) {
      layout.container->put(Offset(to, layout.offset), entry);
    });
  } else if (IsRepeated(field) || field.recursive) {
    const std::size_t size = ListSize(field, from);
    ResizeList(field, to, size);
    for (std::size_t i = 0; i < size; ++i) {
      CopyValue(field, ListAt(field, to, i), ListAt(field, from, i));
    }
  } else {
    CopyValue(field, Offset(to, layout.offset), Offset(from, layout.offset));
  }
  if (HasFlag(field) || field.shape == FieldShape::kOneof) {
    std::memcpy(Offset(to, layout.state_offset), Offset(from, layout.state_offset),
                HasFlag(field) ? sizeof(bool) : sizeof(std::uint32_t));
  }
}

std::size_t ListSize(const FieldInfo& field, const void* message) {
  const FieldLayout& layout = field.layout;
  if (layout.container != nullptr) return layout.container->size(Offset(message, layout.offset));
  if (field.shape == FieldShape::kArray) return field.max_count;
  return std::min(Load<std::uint32_t>(Offset(message, layout.state_offset)), field.max_count);
}

void* ListAt(const FieldInfo& field, void* message, std::size_t index) {
  const FieldLayout& layout = field.layout;
  void* list = Offset(message, layout.offset);
  return layout.container != nullptr ? layout.container->at(list, index)
                                     : Offset(list, index * layout.stride);
}

void ResizeList(const FieldInfo& field, void* message, std::size_t size) {
  const FieldLayout& layout = field.layout;
  if (layout.container != nullptr) {
    layout.container->resize(field, Offset(message, layout.offset), size);
    return;
  }
  if (field.shape == FieldShape::kArray) return;
  for (std::size_t i = ListSize(field, message); i < size; ++i) {
    if (field.kind == FieldKind::kMessage) {
      CopyValue(field, ListAt(field, message, i), Defaults(*field.message));
    } else {
      StoreRaw(field, ListAt(field, message, i), {});
    }
  }
  Store(Offset(message, layout.state_offset), static_cast<std::uint32_t>(size));
}

void MarkAbsent(const FieldInfo& field, void* message) {
  void* state = Offset(message, field.layout.state_offset);
  if (HasFlag(field)) Store(state, false);
  if (field.shape == FieldShape::kOneof) Store(state, std::uint32_t{0});
}

void ClearField(View message, const FieldInfo& field) {
  if (field.shape == FieldShape::kArray) {
    CopyField(field, message.data, Defaults(*message.type));
  } else if (IsRepeated(field)) {
    ResizeList(field, message.data, 0);
  } else if (field.shape != FieldShape::kOneof || IsActiveMember(field, message.data)) {
    ResetValue(message, field);
    MarkAbsent(field, message.data);
  }
}

}  // namespace warren::detail

namespace warren {

void* MarkPresent(View message, const FieldInfo& field) {
  void* state = detail::Offset(message.data, field.layout.state_offset);
  if (detail::HasFlag(field)) {
    detail::Store(state, true);
  } else if (field.shape == FieldShape::kOneof && !detail::IsActiveMember(field, message.data)) {
    const FieldInfo* old = FindField(*message.type, detail::Load<std::uint32_t>(state));
    if (old != nullptr && old->shape == FieldShape::kOneof && old->oneof == field.oneof) {
      detail::ResetValue(message, *old);
    }
    detail::ResetValue(message, field);
    detail::Store(state, field.number);
  }
  return field.recursive ? MutableAddress(message, field)
                         : detail::Offset(message.data, field.layout.offset);
}

}  // namespace warren
