#include "dynamic_layout.h"

#include <algorithm>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "warren/detail/codec/lifetime.h"
#include "warren/detail/codec/maps.h"
#include "warren/detail/container_ops.h"

namespace warren::detail {
namespace {

constexpr std::size_t kLargestType = std::size_t{1} << 28U;

// Every number takes one slot, whatever its width.
using NumberList = std::vector<std::uint64_t>;
using TextList = std::vector<std::string>;
using MessageList = std::vector<Value>;

struct EntryMap {
  const FieldInfo* field = nullptr;
  // Keyed so that the order of pairs is the order of keys.
  std::map<std::pair<std::uint64_t, std::string>, Value> entries;
};

constexpr ContainerOps kMessageListOps = {
    [](const void* list) { return static_cast<const MessageList*>(list)->size(); },
    [](const FieldInfo& field, void* container, std::size_t size) {
      MessageList& list = *static_cast<MessageList*>(container);
      while (list.size() > size) list.pop_back();
      while (list.size() < size) list.emplace_back(*field.message);
    },
    [](void* list, std::size_t i) { return (*static_cast<MessageList*>(list))[i].Data(); },
    nullptr,
    nullptr,
};

constexpr ContainerOps kEntryMapOps = {
    [](const void* map) { return static_cast<const EntryMap*>(map)->entries.size(); },
    [](const FieldInfo&, void* map, std::size_t) { static_cast<EntryMap*>(map)->entries.clear(); },
    nullptr,
    [](void* map, void* context, void (*visit)(void*, void*)) {
      for (auto& entry : static_cast<EntryMap*>(map)->entries) visit(context, entry.second.Data());
    },
    [](void* container, const void* entry) {
      EntryMap& map = *static_cast<EntryMap*>(container);
      const Raw key = KeyOf(*map.field, entry);
      const std::uint64_t bias = IsSigned(KeyField(*map.field).kind) ? std::uint64_t{1} << 63U : 0;
      map.entries.insert_or_assign({key.number + bias, std::string(key.text)},
                                   Value(ConstView(*map.field->message, entry)));
    },
};

// Calls `use` with a null pointer to the class that holds the field. False when the field is a
// single number or an inline message.
template <class Use>
bool WithHolder(const FieldInfo& field, const Use& use) {
  if (field.shape == FieldShape::kMap) {
    use(static_cast<EntryMap*>(nullptr));
  } else if (!IsRepeated(field) && !field.recursive) {
    if (!IsText(field.kind)) return false;
    use(static_cast<std::string*>(nullptr));
  } else if (field.kind == FieldKind::kMessage) {
    use(static_cast<MessageList*>(nullptr));
  } else if (IsText(field.kind)) {
    use(static_cast<TextList*>(nullptr));
  } else {
    use(static_cast<NumberList*>(nullptr));
  }
  return true;
}

// `From` is `const void` to copy, and `void` to move.
template <class From>
void ConstructFrom(const TypeInfo& type, void* to, From* from) {
  std::memcpy(to, from, type.layout.size);
  for (const FieldInfo& field : type.fields) {
    void* target = Offset(to, field.layout.offset);
    From* source = Offset(from, field.layout.offset);
    const bool held = WithHolder(field, [&]<class Holder>(Holder* /*tag*/) {
      if constexpr (std::is_const_v<From>) {
        new (target) Holder(*static_cast<const Holder*>(source));
      } else {
        new (target) Holder(std::move(*static_cast<Holder*>(source)));
      }
    });
    if (held || field.kind != FieldKind::kMessage) continue;
    const LifetimeOps* lifetime = field.message->layout.lifetime;
    if (lifetime == nullptr) continue;
    if constexpr (std::is_const_v<From>) {
      lifetime->copy_construct(*field.message, target, source);
    } else {
      lifetime->move_construct(*field.message, target, source);
    }
  }
}

void DestroyFields(const TypeInfo& type, void* value) {
  for (const FieldInfo& field : type.fields) {
    void* slot = Offset(value, field.layout.offset);
    const bool held = WithHolder(
        field, [&]<class Holder>(Holder* /*tag*/) { static_cast<Holder*>(slot)->~Holder(); });
    if (!held && field.kind == FieldKind::kMessage) Destroy(*field.message, slot);
  }
}

constexpr LifetimeOps kDynamicLifetime = {&ConstructFrom<const void>, &ConstructFrom<void>,
                                          &DestroyFields};

std::uint32_t StrideOf(const FieldInfo& field) {
  // Its type may have no size yet.
  if (field.recursive) return sizeof(Value);
  if (field.kind == FieldKind::kMessage) return field.message->layout.size;
  if (IsText(field.kind)) return sizeof(std::string);
  if (field.kind == FieldKind::kBool) return sizeof(bool);
  if (field.kind == FieldKind::kFloat) return sizeof(float);
  if (field.kind == FieldKind::kDouble || field.kind == FieldKind::kEntity) return sizeof(double);
  return IntegerBits(field) / 8;
}

const ContainerOps* ContainerOf(const FieldInfo& field) {
  if (!IsRepeated(field) && !field.recursive) return nullptr;
  if (field.shape == FieldShape::kMap) return &kEntryMapOps;
  if (field.kind == FieldKind::kMessage) return &kMessageListOps;
  return IsText(field.kind) ? &kVectorOps<TextList> : &kVectorOps<NumberList>;
}

}  // namespace

bool LayOut(std::span<FieldInfo> fields, TypeLayout& layout) {
  std::size_t end = 0;
  std::size_t strictest = 1;
  const auto place = [&](std::size_t size, std::size_t alignment) {
    const std::size_t offset = (end + alignment - 1) / alignment * alignment;
    end = offset + size;
    strictest = std::max(strictest, alignment);
    return static_cast<std::uint32_t>(offset);
  };
  layout = {};
  layout.empty = fields.empty();
  std::map<std::string_view, std::uint32_t> oneofs;
  for (FieldInfo& field : fields) {
    FieldLayout& slot = field.layout;
    slot = {0, 0, StrideOf(field), IsText(field.kind), ContainerOf(field)};
    const bool held = WithHolder(field, [&]<class Holder>(Holder* /*tag*/) {
      slot.offset = place(sizeof(Holder), alignof(Holder));
    });
    const bool message = field.kind == FieldKind::kMessage;
    if (!held) {
      slot.offset = place(slot.stride, message ? field.message->layout.alignment : slot.stride);
    }
    if (held || (message && field.message->layout.lifetime != nullptr)) {
      layout.lifetime = &kDynamicLifetime;
    }
    if (field.shape == FieldShape::kOptional) slot.state_offset = place(sizeof(bool), 1);
    if (field.shape == FieldShape::kOneof) {
      const auto [oneof, is_new] = oneofs.emplace(field.oneof, 0);
      if (is_new) oneof->second = place(sizeof(std::uint32_t), alignof(std::uint32_t));
      slot.state_offset = oneof->second;
    }
    const std::size_t elements = field.shape == FieldShape::kArray ? field.max_count : 1;
    const std::size_t element_size = slot.stride + (field.fixed_length ? field.max_size : 0ULL);
    if (end > kLargestType || element_size > kLargestType / std::max<std::size_t>(elements, 1)) {
      return false;
    }
  }
  layout.size = std::max(place(0, strictest), 1U);
  layout.alignment = static_cast<std::uint32_t>(strictest);
  return true;
}

void ConstructZero(const TypeInfo& type, void* value) {
  std::memset(value, 0, type.layout.size);
  for (const FieldInfo& field : type.fields) {
    void* slot = Offset(value, field.layout.offset);
    const bool held =
        WithHolder(field, [&]<class Holder>(Holder* /*tag*/) { new (slot) Holder(); });
    if (!held && field.kind == FieldKind::kMessage) {
      CopyConstruct(*field.message, slot, Defaults(*field.message));
    } else if (field.shape == FieldShape::kMap) {
      static_cast<EntryMap*>(slot)->field = &field;
    } else if (field.shape == FieldShape::kArray) {
      ResizeList(field, value, field.max_count);
      for (std::size_t i = 0; field.fixed_length && i < field.max_count; ++i) {
        StoreRaw(field, ListAt(field, value, i), {});
      }
    } else if (field.fixed_length && !IsRepeated(field)) {
      StoreRaw(field, slot, {});
    }
  }
}

}  // namespace warren::detail
