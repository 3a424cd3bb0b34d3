#include "value_reader.h"

#include <array>
#include <string>

#include "format.h"
#include "warren/errors.h"
#include "warren/fields.h"

namespace warren {
namespace detail::save {
namespace {

/// `a[1].b` gives `a.b.`, so that a field's path starts those of its parts.
std::string FieldsAlong(std::string_view path) {
  std::string fields;
  bool inside = false;
  for (const char c : path) {
    if (!inside && c != '[') fields += c;
    inside = c == '[' || (inside && c != ']');
  }
  return fields + '.';
}

}  // namespace

void ValueReader::Read(const StoredValue& stored, const BulkCodec& codec, View value,
                       Status& faults) {
  stored_ = &stored;
  if (stored.as_is) {
    const auto resolve = [&](Entity reference) { return Listed(stored.references, reference); };
    if (!stored.inherited.empty()) {
      codec.Read(stored.inherited, value.data, resolve, faults);
      // The template's own cell has given the same warnings.
      if (faults && !faults.Diagnostics().empty()) faults = {};
    }
    if (!stored.patch.empty()) codec.Read(stored.patch, value.data, resolve, faults);
  }
  // A value may also have outgrown its field, and conversion says which, for a migration.
  if (!stored.as_is || !faults) ReadConverted(codec, value, faults);
  if (migrate_ && faults && !refusal_) {
    saved_.reset();
    Migration migration(*this, game_version_, value);
    migrate_(migration);
  }
  if (misfits_.empty()) return;
  const auto& [path, refusal] = misfits_.front();
  faults.Add(Error(refusal.code, value.type->full_name, path.empty() ? "" : ".", path, " ",
                   refusal.reason));
  misfits_.clear();
}

void ValueReader::ReadConverted(const BulkCodec& codec, View value, Status& faults) {
  faults = {};
  Assign(value, {*value.type, Defaults(*value.type)});
  const std::string patch =
      Convert(stored_->type, *value.type, std::array{stored_->inherited, stored_->patch}, misfits_);
  const auto resolve = [&](Entity reference) { return Listed(stored_->references, reference); };
  codec.Read(patch, value.data, resolve, faults);
  if (faults && !stored_->inherited.empty() && stored_->patch.empty()) faults = {};
}

Result<Scalar> ValueReader::Take(std::string_view path, View value) {
  const std::string taken = FieldsAlong(path);
  std::erase_if(misfits_, [&](const Misfit& misfit) {
    const std::string refused = misfit.path + '.';
    return refused.starts_with(taken) || taken.starts_with(refused);
  });
  if (!saved_) {
    // Format 1 describes no fields.
    const TypeInfo& type = stored_->type.fields.empty() ? *value.type : stored_->type;
    const auto resolve = [&](Entity reference) { return Listed(stored_->references, reference); };
    Value saved(type);
    Status status = Apply({Cat(stored_->inherited, stored_->patch)}, saved,
                          {.references = resolve, .lenient = true});
    if (!status) return status;
    saved_ = std::move(saved);
  }
  return GetField(*saved_, path);
}

}  // namespace detail::save

Result<Scalar> Migration::Take(std::string_view path) { return reader_->Take(path, value_); }
void Migration::Refuse(std::string_view reason) { reader_->Refuse(reason); }

}  // namespace warren
