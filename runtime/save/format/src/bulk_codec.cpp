#include "bulk_codec.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "warren/detail/codec/checks.h"

namespace warren::detail::save {
namespace {

/// Whether a value is the same bytes in memory as on the wire, and needs no check.
bool IsCopied(const FieldInfo& field) {
  const pb_wire_type_t type = WireTypeOf(field.kind);
  const std::uint32_t size = type == PB_WT_32BIT ? 4 : type == PB_WT_64BIT ? 8 : 0;
  return std::endian::native == std::endian::little && size != 0 && field.layout.stride == size &&
         field.layout.container == nullptr;
}

bool HasRange(const FieldInfo& field) { return field.has_min || field.has_max; }

inline void Copy(void* to, const void* from, std::size_t size) {
  if (size == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, size);
  }
}

}  // namespace

BulkCodec::BulkCodec(const TypeInfo& type) : type_(type) {
  WireWriter lead;
  regular_ = Plan(type, 0, false, lead) && lead.Size() == 0;
}

bool BulkCodec::Plan(const TypeInfo& type, std::uint32_t offset, bool nested, WireWriter& lead) {
  for (const FieldInfo& field : type.fields) {
    if (field.transient) continue;
    const std::uint32_t place = offset + field.layout.offset;
    if (field.shape == FieldShape::kArray && IsCopied(field) && !HasRange(field)) {
      lead.Field(kClearNumber, FieldKind::kUInt32, {field.number});
      lead.Tag(field.number, PB_WT_STRING);
      lead.Untagged(FieldKind::kUInt64, {std::uint64_t{field.max_count} * field.layout.stride});
      if (!AddStep(Form::kCopy, field, place, lead)) return false;
      continue;
    }
    if (field.shape != FieldShape::kSingle) return false;
    lead.Tag(field.number, WireTypeOf(field.kind));
    if (field.kind == FieldKind::kMessage) {
      // Everything that is nested has a fixed size, so any value tells the length.
      const ConstView sample = {*field.message, Defaults(*field.message)};
      lead.Untagged(FieldKind::kUInt64, {Diff({}, sample, {.skip_transient = true}).bytes.size()});
      if (!Plan(*field.message, place, true, lead)) return false;
      continue;
    }
    std::optional<Form> form;
    if (IsCopied(field)) {
      form = Form::kCopy;
    } else if (field.kind == FieldKind::kBool) {
      form = Form::kBool;
    } else if (!nested && WireTypeOf(field.kind) == PB_WT_VARINT) {
      form = Form::kVarint;
    } else if (!nested && IsText(field.kind) && !field.layout.heap_text) {
      form = Form::kText;
    }
    if (!form || !AddStep(*form, field, place, lead)) return false;
  }
  return true;
}

bool BulkCodec::AddStep(Form form, const FieldInfo& field, std::uint32_t offset, WireWriter& lead) {
  Step step = {.lead_size = static_cast<std::uint32_t>(lead.Size()),
               .form = form,
               .offset = offset,
               .field = &field};
  if (lead.Size() > step.lead.size()) return false;
  lead.Written().copy(step.lead.data(), step.lead.size());
  lead.Truncate(0);
  if (form == Form::kCopy) {
    step.size = field.layout.stride * (field.shape == FieldShape::kArray ? field.max_count : 1);
  }
  const std::size_t guess = form == Form::kText ? 12 : form == Form::kVarint ? 3 : 1;
  typical_size_ += step.lead_size + (form == Form::kCopy ? step.size : guess);
  largest_size_ += step.lead_size + step.size + kLongestVarint + field.max_size;
  steps_.push_back(step);
  return true;
}

void BulkCodec::Write(WireWriter& out, std::uint32_t number, const void* value,
                      FunctionRef<Entity(Entity)> references) const {
  if (!regular_) return out.TextField(number, Diff({}, {type_, value}, {references, true}).bytes);
  const std::size_t start = out.Begin(number);
  char* const first = out.Room(largest_size_);
  char* end = first;
  for (const Step& step : steps_) {
    std::memcpy(end, step.lead.data(), step.lead.size());
    end += step.lead_size;
    const void* source = Offset(value, step.offset);
    if (step.form == Form::kCopy) {
      Copy(end, source, step.size);
      end += step.size;
    } else if (step.form == Form::kText) {
      const std::string_view text = LoadText(*step.field, source);
      end = std::copy(text.begin(), text.end(), PutVarint(end, text.size()));
    } else {
      const std::uint64_t bits = LoadNumber(*step.field, source);
      end = PutVarint(end,
                      IsZigZag(step.field->kind) ? ZigZag(static_cast<std::int64_t>(bits)) : bits);
    }
  }
  out.Truncate(start + static_cast<std::size_t>(end - first));
  out.End(start);
}

bool BulkCodec::ReadRegular(std::string_view patch, void* value) const {
  for (const Step& step : steps_) {
    if (patch.size() < step.lead_size + std::size_t{step.size}) return false;
    for (std::size_t i = 0; i < step.lead_size; ++i) {
      if (patch[i] != step.lead[i]) return false;
    }
    patch.remove_prefix(step.lead_size);
    const FieldInfo& field = *step.field;
    void* target = Offset(value, step.offset);
    if (step.form == Form::kCopy) {
      Copy(target, patch.data(), step.size);
      patch.remove_prefix(step.size);
      if (HasRange(field) && CheckValue(field, LoadRaw(field, target), true)) return false;
      continue;
    }
    Raw raw;
    const std::size_t size_before = patch.size();
    if (!TakeVarint(patch, raw.number)) return false;
    // A longer one would make the length of the message around it wrong.
    if (step.form == Form::kBool && patch.size() + 1 != size_before) return false;
    if (step.form == Form::kText) {
      if (raw.number > patch.size()) return false;
      raw = {0, patch.substr(0, raw.number)};
      patch.remove_prefix(raw.text.size());
    }
    if (!FromWire(field, raw) || CheckValue(field, raw, true)) return false;
    StoreRaw(field, target, raw);
  }
  return patch.empty();
}

void BulkCodec::Read(std::string_view patch, void* value, FunctionRef<Entity(Entity)> references,
                     Status& faults) const {
  // Whatever a failed attempt has written, the general codec writes again.
  if (regular_ && ReadRegular(patch, value)) return;
  faults.Add(Apply({std::string(patch)}, {type_, value},
                   {.references = references, .lenient = true, .check_range = true}));
}

}  // namespace warren::detail::save
