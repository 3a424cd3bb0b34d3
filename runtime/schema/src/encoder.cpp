#include "warren/codec.h"
#include "warren/detail/codec/compare.h"
#include "warren/detail/codec/wire.h"
#include "warren/fields.h"
#include "warren/value_patch.h"

namespace warren {
namespace detail {
namespace {

// Writes a message, or the patch that leads to it. A message is the patch from nothing, with only
// the clears that take a default away.
class Encoder {
 public:
  Encoder(const EncodeOptions& options, bool patch)
      : options_(options), comparison_{{}, options.skip_transient}, patch_(patch) {}

  std::string Bytes() const { return std::string(out_.Written()); }

  // `from` is null when the earlier value is unknown. `Decode` starts from `defaults`.
  void WriteMessage(const void* from, ConstView to, const void* defaults) {
    for (const FieldInfo& field : to.type->fields) {
      if (field.transient && options_.skip_transient) continue;
      if (!IsRepeated(field)) {
        WriteSingular(field, from, to, defaults);
      } else if (from == nullptr || !SameField(*to.type, field, from, to.data, comparison_)) {
        WriteClear(field, to, defaults);
        WriteElements(field, to);
      }
    }
  }

 private:
  void WriteClear(const FieldInfo& field, ConstView to, const void* defaults) {
    if (patch_ || (CountValues({*to.type, defaults}, field) != 0 && CountValues(to, field) == 0)) {
      out_.Field(kClearNumber, FieldKind::kUInt32, {field.number});
    }
  }

  void WriteSingular(const FieldInfo& field, const void* from, ConstView to, const void* defaults) {
    const bool was_present = from != nullptr && IsPresent({*to.type, from}, field, comparison_);
    if (!IsPresent(to, field, comparison_)) {
      if (from == nullptr || was_present) WriteClear(field, to, defaults);
      return;
    }
    const void* value = ValueAddress(to, field);
    const void* old = was_present ? ValueAddress({*to.type, from}, field) : nullptr;
    const void* inner_defaults = ValueAddress({*to.type, defaults}, field);
    if (old == nullptr) {
      // Choosing a oneof's member resets it.
      const bool reset = field.shape == FieldShape::kOneof && !IsActiveMember(field, defaults);
      WriteValue(field, value,
                 reset ? ValueAddress({*to.type, Defaults(*to.type)}, field) : inner_defaults);
    } else if (field.kind != FieldKind::kMessage) {
      if (!SameValue(field, old, value, comparison_)) WriteValue(field, value);
    } else {
      const std::size_t before = out_.Size();
      const std::size_t start = out_.Begin(field.number);
      WriteMessage(old, {*field.message, value}, inner_defaults);
      if (out_.Size() == start) {
        out_.Truncate(before);
      } else {
        out_.End(start);
      }
    }
  }

  void WriteElements(const FieldInfo& field, ConstView message) {
    if (WireTypeOf(field.kind) == PB_WT_STRING) {
      ForEachValue(message, field, [&](const void* value) { WriteValue(field, value); });
      return;
    }
    const std::size_t size = ListSize(field, message.data);
    if (size == 0) return;
    const std::size_t start = out_.Begin(field.number);
    for (std::size_t i = 0; i < size; ++i) {
      out_.Untagged(field.kind, LoadRaw(field, ListAt(field, message.data, i)));
    }
    out_.End(start);
  }

  void WriteValue(const FieldInfo& field, const void* value, const void* defaults = nullptr) {
    if (field.kind == FieldKind::kMessage) {
      const std::size_t start = out_.Begin(field.number);
      WriteMessage(nullptr, {*field.message, value},
                   defaults != nullptr ? defaults : Defaults(*field.message));
      out_.End(start);
      return;
    }
    Raw raw = LoadRaw(field, value);
    if (field.kind == FieldKind::kEntity) raw.number = Translate(raw.number, options_.references);
    out_.Field(field.number, field.kind, raw);
  }

  const EncodeOptions& options_;
  // Both sides of a diff hold the same sort of reference, so they are compared untranslated.
  EncodeOptions comparison_;
  bool patch_;
  WireWriter out_;
};

}  // namespace
}  // namespace detail

std::string Encode(ConstView message, const EncodeOptions& options) {
  detail::Encoder encoder(options, /*patch=*/false);
  encoder.WriteMessage(nullptr, message, detail::Defaults(*message.type));
  return encoder.Bytes();
}

ValuePatch Diff(ConstView from, ConstView to, const EncodeOptions& options) {
  detail::Encoder encoder(options, /*patch=*/true);
  encoder.WriteMessage(from.type == to.type ? from.data : nullptr, to, detail::Defaults(*to.type));
  return {encoder.Bytes()};
}

}  // namespace warren
