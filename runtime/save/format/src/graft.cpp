#include "graft.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "format.h"
#include "warren/detail/alignment.h"
#include "warren/detail/codec/compare.h"
#include "warren/detail/codec/maps.h"
#include "warren/detail/stored_types/convert.h"
#include "warren/value_patch.h"

namespace warren::detail::save {
namespace {

/// What a load made of a stored value.
Value Reread(const TypeInfo& stored, const TypeInfo& type, Pieces pieces,
             std::span<const Entity> references) {
  std::vector<Misfit> misfits;
  const auto resolve = [&](Entity reference) { return Listed(references, reference); };
  Value value(type);
  Apply({Convert(stored, type, pieces, misfits)}, value, {.references = resolve, .lenient = true});
  return value;
}

/// For each live value, the one of `before` that it has come from, or `kUnpaired`.
std::vector<std::size_t> Sources(std::span<const Value> before, std::span<const ConstView> live) {
  const std::vector<Value> after(live.begin(), live.end());
  return AlignValues(after, before);
}

/// Writes a value, and then edits that add what was kept.
class Grafter {
 public:
  /// The kept bytes count into their references, so those stay at the front of the list.
  explicit Grafter(const OpaqueValue& kept) : kept_(kept), references_(kept.references) {
    for (std::size_t i = 0; i < references_.size(); ++i) places_.emplace(references_[i], i + 1);
  }

  OpaqueValue Graft(ConstView live) {
    WriteWhole(live);
    AddUnknown(*kept_.type, std::array<std::string_view, 1>{kept_.patch}, live);
    return {kept_.type, out_.Finish(), std::move(references_)};
  }

 private:
  void WriteWhole(ConstView live) {
    const auto list = [&](Entity target) {
      const auto [place, is_new] = places_.emplace(target, references_.size() + 1);
      if (is_new) references_.push_back(target);
      return Entity::FromBits(place->second);
    };
    out_.Put(Diff({}, live, {list, true}).bytes);
  }

  /// Whether play has chosen another member of an unknown field's oneof.
  static bool IsDisplaced(const TypeInfo& stored, std::uint32_t number, ConstView live) {
    const FieldInfo* was = FindField(stored, number);
    if (was == nullptr || was->shape != FieldShape::kOneof) return false;
    return std::any_of(live.type->fields.begin(), live.type->fields.end(),
                       [&](const FieldInfo& field) {
                         const FieldInfo* other = FindField(stored, field.number);
                         return field.shape == FieldShape::kOneof && IsPresent(live, field) &&
                                (other != nullptr ? other->oneof : field.oneof) == was->oneof;
                       });
  }

  void AddUnknown(const TypeInfo& stored, Pieces pieces, ConstView live) {
    StoredFields fields;
    SplitFields(pieces, fields);
    for (const auto& [number, values] : fields) {
      if (IsUnknown(*live.type, number) && !IsDisplaced(stored, number, live)) {
        CopyStoredField(out_, number, values);
      }
      const FieldInfo* field = FindField(*live.type, number);
      const TypeInfo* inner = field != nullptr ? StoredTypeOf(stored, *field) : nullptr;
      const auto holds_unknown = [&](const Record& record) {
        return HoldsUnknown(*inner, *field->message, record.value.text);
      };
      if (inner == nullptr || field->transient ||
          std::none_of(values.records.begin(), values.records.end(), holds_unknown)) {
        continue;
      }
      const FieldInfo* was = FindField(stored, number);
      AddInside(*inner, MessagesOf(values, IsRepeated(was != nullptr ? *was : *field)), live,
                *field);
    }
  }

  void AddInside(const TypeInfo& stored, const std::vector<std::vector<std::string_view>>& messages,
                 ConstView live, const FieldInfo& field) {
    std::vector<ConstView> elements;
    ForEachValue(live, field,
                 [&](const void* value) { elements.emplace_back(*field.message, value); });
    std::vector<std::size_t> sources = {0};
    if (IsRepeated(field)) {
      std::vector<Value> before;
      for (const auto& pieces : messages)
        before.push_back(Reread(stored, *field.message, pieces, kept_.references));
      sources = field.shape == FieldShape::kMap ? SourcesByKey(field, before, elements)
                                                : Sources(before, elements);
      // A patch cannot edit an element, so the list is written again.
      out_.Field(kClearNumber, FieldKind::kUInt32, {field.number});
    }
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const std::size_t start = out_.Begin(field.number);
      if (IsRepeated(field)) WriteWhole(elements[i]);
      if (sources[i] != kUnpaired) AddUnknown(stored, messages[sources[i]], elements[i]);
      out_.End(start);
    }
  }

  static std::vector<std::size_t> SourcesByKey(const FieldInfo& map, std::span<const Value> before,
                                               std::span<const ConstView> entries) {
    const auto key_of = [&](const void* entry) {
      const Raw key = KeyOf(map, entry);
      return std::pair(key.number, key.text);
    };
    std::map<std::pair<std::uint64_t, std::string_view>, std::size_t> by_key;
    for (std::size_t i = 0; i < before.size(); ++i) by_key[key_of(before[i].Data())] = i;
    std::vector<std::size_t> sources;
    for (const ConstView entry : entries) {
      sources.push_back(by_key.try_emplace(key_of(entry.data), kUnpaired).first->second);
    }
    return sources;
  }

  const OpaqueValue& kept_;
  std::vector<Entity> references_;
  std::unordered_map<Entity, std::size_t> places_;
  WireWriter out_;
};

}  // namespace

std::vector<OpaqueValue> Graft(std::span<const ConstView> live, std::span<const OpaqueValue> kept) {
  const TypeInfo& type = *live.front().type;
  std::vector<std::size_t> sources = {0};
  if (type.multi) {
    std::vector<Value> before;
    for (const OpaqueValue& value : kept) {
      before.push_back(Reread(*value.type, type, std::array<std::string_view, 1>{value.patch},
                              value.references));
    }
    sources = Sources(before, live);
  }
  const OpaqueValue nothing = {kept.front().type};
  std::vector<OpaqueValue> grafted;
  for (std::size_t i = 0; i < live.size(); ++i) {
    grafted.push_back(Grafter(sources[i] != kUnpaired ? kept[sources[i]] : nothing).Graft(live[i]));
  }
  return grafted;
}

}  // namespace warren::detail::save
