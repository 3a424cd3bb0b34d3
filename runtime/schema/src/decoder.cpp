#include "decoder.h"

#include <algorithm>

#include "warren/detail/codec/compare.h"
#include "warren/detail/codec/lifetime.h"
#include "warren/detail/codec/maps.h"
#include "warren/fields.h"
#include "warren/value_patch.h"

namespace warren {
namespace detail {

Status Decoder::Merge(std::string_view bytes, View message) {
  ReadMessage(bytes, message, {nullptr, message.type->full_name});
  return std::move(status_);
}

bool Decoder::ReadMessage(std::string_view bytes, View message, const Path& path) {
  WireReader reader(bytes);
  for (Record record; !reader.AtEnd();) {
    if (!reader.Read(record)) return Malformed(path);
    bool read = true;
    if (const FieldInfo* field = FindField(*message.type, record.number)) {
      const Path inner = path.Into(*field);
      if (field->recursive && !CanEnter(*field, inner)) return false;
      if (!IsRepeated(*field)) {
        read = ReadSingular(record, *field, message, inner);
      } else {
        // Even a packed record with no elements replaces a default.
        if (input_ == Input::kMessage) ProgressOf(*field, message);
        read = ForEachElement(record, *field, inner, [&](const Raw& wire) {
          return ReadElement(wire, *field, message, inner);
        });
      }
    } else if (record.number == kClearNumber) {
      read = ReadClear(record, message, path);
    } else if (input_ == Input::kPatch && record.number == kRemoveNumber) {
      read = record.type == PB_WT_STRING ? ReadRemoval(record.value.text, message, path)
                                         : Malformed(path);
    }
    if (!read) return false;
  }
  return true;
}

bool Decoder::ReadSingular(const Record& record, const FieldInfo& field, View message,
                           const Path& path) {
  if (record.type != WireTypeOf(field.kind)) return WrongWireType(path);
  if (field.recursive) return ReadBoxed(record.value, field, message, path);
  if (field.shape == FieldShape::kOneof && !IsActiveMember(field, message.data)) {
    ForgetProgress(field, message.data);
  }
  void* value = MarkPresent(message, field);
  // Protobuf joins the occurrences of a message field, but each edit of a patch starts afresh.
  return input_ == Input::kPatch && field.kind == FieldKind::kMessage
             ? ReadWhole(record.value, field, value, path)
             : ReadValue(record.value, field, value, path);
}

bool Decoder::ReadBoxed(const Raw& wire, const FieldInfo& field, View message, const Path& path) {
  const bool resumed = IsPresent(message, field);
  void* value = MarkPresent(message, field);
  if (input_ == Input::kPatch) return ReadWhole(wire, field, value, path);
  const std::size_t enclosing = std::exchange(outer_progress_, progress_.size());
  // A new value may have the address of one that is gone.
  if (const auto left = boxed_progress_.extract(value); left && resumed) {
    progress_.insert(progress_.end(), left.mapped().begin(), left.mapped().end());
  }
  const bool read = ReadValue(wire, field, value, path);
  const auto own = progress_.begin() + static_cast<std::ptrdiff_t>(outer_progress_);
  if (own != progress_.end()) boxed_progress_[value].assign(own, progress_.end());
  progress_.resize(std::exchange(outer_progress_, enclosing));
  return read;
}

bool Decoder::ForEachElement(const Record& record, const FieldInfo& field, const Path& path,
                             FunctionRef<bool(const Raw&)> read) {
  const pb_wire_type_t type = WireTypeOf(field.kind);
  if (record.type == type) return read(record.value);
  if (record.type != PB_WT_STRING) return WrongWireType(path);
  WireReader packed(record.value.text);
  for (Raw wire; !packed.AtEnd();) {
    if (!packed.ReadValue(type, wire)) return Malformed(path);
    if (!read(wire)) return false;
  }
  return true;
}

bool Decoder::ReadElement(const Raw& wire, const FieldInfo& field, View message, const Path& path) {
  if (field.shape == FieldShape::kMap) {
    const Draft entry({*field.message, Defaults(*field.message)});
    return ReadWhole(wire, field, entry.Get().data, path) &&
           (PutEntry(field, message.data, entry.Get().data) ||
            Report(path, TooManyElements(field)));
  }
  const bool array = field.shape == FieldShape::kArray;
  const std::size_t index =
      array ? ProgressOf(field, message).count++ : ListSize(field, message.data);
  if (field.max_count != 0 && index >= field.max_count) return Report(path, TooManyElements(field));
  if (!array) ResizeList(field, message.data, index + 1);
  void* element = ListAt(field, message.data, index);
  if (field.kind != FieldKind::kMessage) return ReadValue(wire, field, element, path);
  if (array) CopyValue(field, element, Defaults(*field.message));
  return ReadWhole(wire, field, element, path);
}

bool Decoder::ReadWhole(const Raw& wire, const FieldInfo& field, void* value, const Path& path) {
  const std::size_t enclosing = std::exchange(outer_progress_, progress_.size());
  const bool read = ReadValue(wire, field, value, path);
  progress_.resize(std::exchange(outer_progress_, enclosing));
  return read;
}

bool Decoder::ReadValue(Raw wire, const FieldInfo& field, void* value, const Path& path) {
  if (field.kind == FieldKind::kMessage) {
    return ReadMessage(wire.text, {*field.message, value}, path);
  }
  if (!FromWire(field, wire)) return Malformed(path);
  if (field.kind == FieldKind::kEntity) {
    wire.number = Translate(wire.number, options_.references);
  } else if (const auto refusal = CheckValue(field, wire, options_.check_range)) {
    if (!Report(path, *refusal)) return false;
  }
  StoreRaw(field, value, wire);
  return true;
}

bool Decoder::ReadClear(const Record& record, View message, const Path& path) {
  if (record.type != PB_WT_VARINT || record.value.number > UINT32_MAX) return Malformed(path);
  const auto number = static_cast<std::uint32_t>(record.value.number);
  if (const FieldInfo* field = FindField(*message.type, number)) {
    ClearField(message, *field);
    if (field->shape == FieldShape::kArray) ProgressOf(*field, message).count = 0;
  }
  return true;
}

Decoder::Progress& Decoder::ProgressOf(const FieldInfo& field, View message) {
  const void* list = Offset(message.data, field.layout.offset);
  for (auto progress = progress_.rbegin(); progress != progress_.rend(); ++progress) {
    if (progress->list == list && progress->field == &field) return *progress;
  }
  if (field.shape != FieldShape::kArray) ResizeList(field, message.data, 0);
  return progress_.emplace_back(Progress{list, &field, 0});
}

void Decoder::ForgetProgress(const FieldInfo& field, const void* message) {
  const auto start = reinterpret_cast<std::uintptr_t>(Offset(message, field.layout.offset));
  const auto is_inside = [&](const Progress& progress) {
    return reinterpret_cast<std::uintptr_t>(progress.list) - start < field.layout.stride;
  };
  const auto first = progress_.begin() + static_cast<std::ptrdiff_t>(outer_progress_);
  progress_.erase(std::remove_if(first, progress_.end(), is_inside), progress_.end());
}

bool Decoder::Report(const Path& path, const Refusal& refusal) {
  constexpr std::size_t kMostWarnings = 100;
  const bool tolerated = (refusal.storable || refusal.storable_if_cut) && options_.lenient;
  if (tolerated && status_.Diagnostics().size() >= kMostWarnings) return true;
  std::string name;
  for (const Path* step = &path; step != nullptr; step = step->parent) {
    if (step->name.empty()) continue;
    if (!name.empty()) name.insert(0, 1, '.');
    name.insert(0, step->name);
  }
  status_.Add({refusal.code,
               name + ' ' + refusal.reason,
               {},
               tolerated ? Severity::kWarning : Severity::kError});
  return tolerated;
}

bool Decoder::CanEnter(const FieldInfo& field, const Path& path) {
  // A damaged save may give a default to a field whose type it has yet to describe.
  if (field.message->layout.defaults == nullptr) return Malformed(path);
  if (!path.nesting.TooDeep()) return true;
  // The whole path would be a hundred names long.
  const Path* first = &path;
  while (first->parent->parent != nullptr) first = first->parent;
  return Report(*first, NestedTooDeep());
}

bool Decoder::Malformed(const Path& path) {
  return Report(path, {"W0301", "is given bytes that are cut short or are not protobuf"});
}

bool Decoder::WrongWireType(const Path& path) {
  return Report(path, {"W0302",
                       "is given a value of another type; if the field's type has changed, give "
                       "it a new number"});
}

namespace {

Status MergeOrKeep(std::string_view bytes, const void* start, View message,
                   const DecodeOptions& options, Decoder::Input input) {
  const Draft draft({*message.type, start});
  Status status = Decoder(options, input).Merge(bytes, draft.Get());
  if (status) draft.MoveTo(message.data);
  return status;
}

}  // namespace
}  // namespace detail

Status Decode(std::string_view bytes, View message, const DecodeOptions& options) {
  return detail::MergeOrKeep(bytes, detail::Defaults(*message.type), message, options,
                             detail::Decoder::Input::kMessage);
}

Status Apply(const ValuePatch& patch, View message, const DecodeOptions& options) {
  if (patch.bytes.empty()) return {};
  return detail::MergeOrKeep(patch.bytes, message.data, message, options,
                             detail::Decoder::Input::kPatch);
}

}  // namespace warren
