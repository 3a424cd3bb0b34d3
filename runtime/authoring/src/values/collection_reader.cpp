#include <algorithm>
#include <map>
#include <utility>

#include "values/amendment.h"
#include "values/scalar_reader.h"
#include "values/value_reader.h"
#include "warren/fields.h"

namespace warren::authoring {
namespace {

// Each check copies the list, so a long removal is checked only in part.
constexpr std::size_t kMaxCheckedRemovals = 32;

std::size_t CountItems(const YamlNode* list) { return list != nullptr ? list->Items().size() : 0; }

// The bytes that set a key stand for it, so that `1` and `0x1` are one key.
std::string KeyBytes(const FieldInfo& key, const Scalar& value) {
  ValuePatch patch;
  patch.Set(key, value);
  return patch.bytes;
}

}  // namespace

ValuePatch ValueReader::ReadElements(const FieldInfo& field, const YamlNode* list) {
  ValuePatch patch;
  if (list == nullptr) return patch;
  for (const YamlNode& item : list->Items()) ReadElement(field, field.name, item, patch);
  return patch;
}

bool ValueReader::CheckCount(const Slot& slot, std::size_t count) {
  if (slot.field.max_count == 0 || count <= slot.field.max_count) return true;
  context_.reporter.Error(
      code::kCapacity, slot.key,
      Cat(Quote(slot.field.name), " holds at most ", slot.field.max_count, " values, but has ",
          count, "; remove some, or raise max_count in the schema"));
  return false;
}

bool ValueReader::CheckTotal(const Slot& slot, const ValuePatch& edit) {
  if (slot.field.max_count == 0) return true;
  if (slot.current == nullptr) {
    contextual_ = true;
    return true;
  }
  Value trial(ConstView(slot.owner, slot.current));
  if (Apply(edit, trial)) return true;
  context_.reporter.Error(
      code::kCapacity, slot.key,
      Cat(Quote(slot.field.name), " holds at most ", slot.field.max_count,
          " values, and these do not fit beside the ", CountValues(trial, slot.field),
          " that it inherits; remove some, or raise max_count in the schema"));
  return false;
}

void ValueReader::WarnOfIdleRemovals(const Slot& slot, std::span<const YamlNode> items) {
  if (slot.current == nullptr) contextual_ = true;
  if (slot.current == nullptr || !check_removals_) return;
  const ConstView inherited(slot.owner, slot.current);
  for (const YamlNode& item : items.first(std::min(items.size(), kMaxCheckedRemovals))) {
    ValuePatch element;
    if (!ReadElement(slot.field, slot.field.name, item, element)) continue;
    ValuePatch edit;
    edit.Remove(element);
    Value trial(inherited);
    if (Apply(edit, trial) &&
        CountValues(trial, slot.field) == CountValues(inherited, slot.field)) {
      context_.reporter.Warning(code::kNoMatch, item,
                                Cat(Quote(slot.field.name),
                                    " inherits no such value to remove; check it with "
                                    "'warren show'"));
    }
  }
}

void ValueReader::ReadList(const Slot& slot, const YamlNode& node, ValuePatch& out) {
  if (node.IsList() || node.IsNull()) {
    const ValuePatch elements = ReadElements(slot.field, &node);
    if (!CheckCount(slot, node.Items().size())) return;
    out.Clear(slot.field);
    out.bytes += elements.bytes;
    Record(slot, true);
    return;
  }
  if (!IsAmendment(node)) {
    context_.reporter.Error(
        code::kShape, node,
        Cat(Quote(slot.field.name),
            " needs a list, [a, b], or {append: [a], remove: [b]}, but has ", Describe(node)));
    return;
  }
  const Amendment amendment = ReadAmendment(node, context_);
  const ValuePatch removed = ReadElements(slot.field, amendment.remove);
  const ValuePatch appended = ReadElements(slot.field, amendment.append);
  ValuePatch edit;
  if (!removed.bytes.empty()) {
    edit.Remove(removed);
    WarnOfIdleRemovals(slot, amendment.remove->Items());
  }
  edit.bytes += appended.bytes;
  if (!CheckCount(slot, CountItems(amendment.append)) || !CheckTotal(slot, edit)) return;
  out.bytes += edit.bytes;
  if (Origin* origin = Record(slot, false)) origin->removed.bytes += removed.bytes;
}

void ValueReader::ReadArray(const Slot& slot, const YamlNode& node, ValuePatch& out) {
  const FieldInfo& field = slot.field;
  const std::string size = std::to_string(field.max_count);
  if (!node.IsList() && !node.IsNull()) {
    context_.reporter.Error(code::kShape, node,
                            Cat(Quote(field.name), " needs a list of exactly ", size,
                                " values, but has ", Describe(node)));
    return;
  }
  const std::size_t count = node.Items().size();
  ValuePatch elements = ReadElements(field, &node);
  if (!CheckCount(slot, count)) return;
  if (count < field.max_count) {
    context_.reporter.Warning(code::kShortList, slot.key,
                              Cat(Quote(field.name), " holds ", size, " values, but has ", count,
                                  "; the rest take their defaults"));
    std::size_t index = 0;
    ForEachValue(context_.defaults.Of(slot.owner).value, field, [&](const void* value) {
      if (index++ < count) return;
      if (field.kind == FieldKind::kMessage) {
        elements.Edit(field, Diff({}, {*field.message, value}));
      } else {
        elements.Set(field, ReadScalar(field, value));
      }
    });
  }
  out.bytes += elements.bytes;
  Record(slot, true);
}

void ValueReader::ReadMap(const Slot& slot, const YamlNode& node, ValuePatch& out) {
  if (node.IsList() && node.Items().empty()) {
    out.Clear(slot.field);
    Record(slot, true);
    return;
  }
  if (!node.IsMap() && !node.IsNull()) {
    context_.reporter.Error(
        code::kShape, node,
        Cat(Quote(slot.field.name), " needs a map, {key: value}, but has ", Describe(node)));
    return;
  }
  Origins* origins = std::exchange(origins_, nullptr);
  const Nesting outer = std::exchange(nesting_, nesting_.Into(slot.field));
  const ValuePatch edit = ReadEntries(slot, node.Pairs());
  nesting_ = outer;
  origins_ = origins;
  if (!CheckCount(slot, node.Pairs().size()) || !CheckTotal(slot, edit)) return;
  out.bytes += edit.bytes;
  Record(slot, false);
}

ValuePatch ValueReader::ReadEntries(const Slot& slot, std::span<const Pair> pairs) {
  const TypeInfo& entry_type = *slot.field.message;
  const FieldInfo& key_field = *FindField(entry_type, 1);
  const FieldInfo& value_field = *FindField(entry_type, 2);

  // A patch replaces a whole entry, so merging field by field starts from the inherited message.
  std::map<std::string, const void*> inherited;
  if (value_field.kind == FieldKind::kMessage && slot.current == nullptr) contextual_ = true;
  if (value_field.kind == FieldKind::kMessage && slot.current != nullptr) {
    ForEachValue({slot.owner, slot.current}, slot.field, [&](const void* entry) {
      const void* key = ValueAddress({entry_type, entry}, key_field);
      inherited[KeyBytes(key_field, ReadScalar(key_field, key))] =
          ValueAddress({entry_type, entry}, value_field);
    });
  }

  ValuePatch patch;
  std::map<std::string, const YamlNode*> written;
  for (const Pair& pair : pairs) {
    ValuePatch entry;
    if (!ReadElement(key_field, slot.field.name, pair.key, entry)) continue;
    if (const auto [first, added] = written.emplace(entry.bytes, &pair.key); !added) {
      context_.reporter.Duplicate(pair.key.Text(), *first->second, pair.key);
      continue;
    }
    if (const auto old = inherited.find(entry.bytes); old != inherited.end()) {
      const std::optional<ValuePatch> edit = ReadInside(value_field, pair.value, old->second);
      if (!edit) continue;
      entry.Edit(value_field, {Diff({}, {*value_field.message, old->second}).bytes + edit->bytes});
    } else if (!ReadElement(value_field, pair.key.Text(), pair.value, entry)) {
      continue;
    }
    patch.Edit(slot.field, entry);
  }
  return patch;
}

}  // namespace warren::authoring
