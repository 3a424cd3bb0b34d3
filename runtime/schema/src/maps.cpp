#include "warren/detail/codec/maps.h"

#include <algorithm>
#include <vector>

#include "warren/fields.h"

namespace warren::detail {

const FieldInfo& KeyField(const FieldInfo& map) { return *FindField(*map.message, 1); }
const FieldInfo& MappedField(const FieldInfo& map) { return *FindField(*map.message, 2); }

Raw KeyOf(const FieldInfo& map, const void* entry) {
  const FieldInfo& key = KeyField(map);
  return LoadRaw(key, Offset(entry, key.layout.offset));
}

bool KeyLess(FieldKind kind, const Raw& a, const Raw& b) {
  if (IsText(kind)) return a.text < b.text;
  if (IsSigned(kind)) {
    return static_cast<std::int64_t>(a.number) < static_cast<std::int64_t>(b.number);
  }
  return a.number < b.number;
}

void ForEachEntry(const FieldInfo& map, const void* message, FunctionRef<void(const void*)> visit) {
  if (IsHeapMap(map)) {
    map.layout.container->each(
        const_cast<void*>(Offset(message, map.layout.offset)), &visit,
        [](void* context, void* entry) { (*static_cast<decltype(visit)*>(context))(entry); });
    return;
  }
  const FieldKind kind = KeyField(map).kind;
  const auto less = [&](const void* a, const void* b) {
    return KeyLess(kind, KeyOf(map, a), KeyOf(map, b));
  };
  const std::size_t size = ListSize(map, message);
  bool sorted = true;
  for (std::size_t i = 1; sorted && i < size; ++i) {
    sorted = less(ListAt(map, message, i - 1), ListAt(map, message, i));
  }
  if (sorted) {
    for (std::size_t i = 0; i < size; ++i) visit(ListAt(map, message, i));
    return;
  }
  std::vector<const void*> entries(size);
  for (std::size_t i = 0; i < size; ++i) entries[i] = ListAt(map, message, i);
  std::stable_sort(entries.begin(), entries.end(), less);
  for (std::size_t i = 0; i < size; ++i) {
    if (i + 1 == size || less(entries[i], entries[i + 1])) visit(entries[i]);
  }
}

const void* FindEntry(const FieldInfo& map, const void* message, const Raw& key) {
  const void* found = nullptr;
  const auto consider = [&](const void* entry) {
    if (KeyOf(map, entry) == key) found = entry;
  };
  if (IsHeapMap(map)) {
    ForEachEntry(map, message, consider);
  } else {
    const std::size_t size = ListSize(map, message);
    for (std::size_t i = 0; i < size; ++i) consider(ListAt(map, message, i));
  }
  return found;
}

bool PutEntry(const FieldInfo& map, void* message, const void* entry) {
  const std::size_t size = ListSize(map, message);
  const bool full = map.max_count != 0 && size >= map.max_count;
  const void* old = full || !IsHeapMap(map) ? FindEntry(map, message, KeyOf(map, entry)) : nullptr;
  if (full && old == nullptr) return false;
  if (IsHeapMap(map)) {
    map.layout.container->put(Offset(message, map.layout.offset), entry);
    return true;
  }
  if (old == nullptr) {
    ResizeList(map, message, size + 1);
    old = ListAt(map, message, size);
  }
  CopyValue(map, const_cast<void*>(old), entry);
  return true;
}

}  // namespace warren::detail
