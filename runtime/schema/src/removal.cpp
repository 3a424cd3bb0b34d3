// The part of the decoder that takes elements out of lists and maps.

#include <map>
#include <unordered_set>

#include "decoder.h"
#include "warren/detail/codec/compare.h"
#include "warren/detail/codec/lifetime.h"
#include "warren/detail/codec/maps.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

using Identities = std::unordered_set<std::string>;

std::string IdentityOf(const Raw& raw) { return std::to_string(raw.number).append(raw.text); }

// Equal for elements that are equal, and for entries of one key.
std::string IdentityOf(const FieldInfo& field, const void* element) {
  if (field.shape == FieldShape::kMap) return IdentityOf(KeyOf(field, element));
  if (field.kind == FieldKind::kMessage) return Encode({*field.message, element});
  return IdentityOf(LoadRaw(field, element));
}

void Erase(const FieldInfo& field, void* message, const Identities& unwanted) {
  if (IsHeapMap(field)) {
    std::vector<Value> kept;
    ForEachEntry(field, message, [&](const void* entry) {
      if (!unwanted.contains(IdentityOf(field, entry))) {
        kept.emplace_back(ConstView(*field.message, entry));
      }
    });
    ResizeList(field, message, 0);
    for (const Value& entry : kept) PutEntry(field, message, entry.Data());
    return;
  }
  const std::size_t size = ListSize(field, message);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const void* element = ListAt(field, message, i);
    if (!unwanted.contains(IdentityOf(field, element))) {
      CopyValue(field, ListAt(field, message, kept++), element);
    }
  }
  ResizeList(field, message, kept);
}

}  // namespace

bool Decoder::ReadRemoval(std::string_view bytes, View message, const Path& path) {
  std::map<const FieldInfo*, Identities> unwanted;
  const auto collect = [&](const FieldInfo& field, Raw wire, const Path& inner) {
    if (field.kind == FieldKind::kMessage) {
      const Draft element({*field.message, Defaults(*field.message)});
      if (!ReadWhole(wire, field, element.Get().data, inner)) return false;
      unwanted[&field].insert(IdentityOf(field, element.Get().data));
      return true;
    }
    if (!FromWire(field, wire)) return Malformed(inner);
    if (field.kind == FieldKind::kEntity) wire.number = Translate(wire.number, options_.references);
    unwanted[&field].insert(IdentityOf(wire));
    return true;
  };

  WireReader reader(bytes);
  for (Record record; !reader.AtEnd();) {
    if (!reader.Read(record)) return Malformed(path);
    const FieldInfo* field = FindField(*message.type, record.number);
    if (field == nullptr || field->shape == FieldShape::kArray) continue;
    const Path inner = path.Into(*field);
    if (field->recursive && !CanEnter(*field, inner)) return false;
    if (IsRepeated(*field)) {
      const auto read = [&](const Raw& wire) { return collect(*field, wire, inner); };
      if (!ForEachElement(record, *field, inner, read)) return false;
    } else if (field->kind == FieldKind::kMessage && IsPresent(message, *field)) {
      if (record.type != PB_WT_STRING) return WrongWireType(inner);
      const View nested(*field->message, MutableAddress(message, *field));
      if (!ReadRemoval(record.value.text, nested, inner)) return false;
    }
  }
  for (const auto& [field, identities] : unwanted) Erase(*field, message.data, identities);
  return true;
}

}  // namespace warren::detail
