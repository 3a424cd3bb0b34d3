#include <algorithm>

#include "warren/detail/codec/compare.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

/// Whether the field is `state`, or is one value of which a part is.
bool IsState(const FieldInfo& field) {
  const auto is_state = [](const FieldInfo& part) { return part.state; };
  const auto is_one_value = [](const FieldInfo& part) {
    return part.kind == FieldKind::kMessage && part.message->indivisible;
  };
  return field.state || (is_one_value(field) && HasField(*field.message, is_state, is_one_value));
}

class Follower {
 public:
  Follower(View live, ConstView before, ConstView after, bool keep_state)
      : type_(*live.type), live_(live), before_(before), after_(after), keep_state_(keep_state) {}

  /// Whether play has changed any field, or one must stay.
  bool HoldsAnyBack() const {
    return std::any_of(type_.fields.begin(), type_.fields.end(), [&](const FieldInfo& field) {
      return Kept(field) || !Same(field, live_, before_);
    });
  }

  bool Follow(const FieldInfo& field) const {
    if (Kept(field) || Same(field, before_, after_)) return false;
    if (IsDivisible(field)) {
      const auto inner = [&](ConstView outer) {
        return ConstView(*field.message, ValueAddress(outer, field));
      };
      const View live = {*field.message, MutableAddress(live_, field)};
      return FollowEdit(live, inner(before_), inner(after_), keep_state_);
    }
    if (field.shape == FieldShape::kOneof) return FollowOneof(field.oneof);
    if (!Same(field, live_, before_)) return false;
    CopyField(field, live_.data, after_.data);
    return true;
  }

 private:
  bool Kept(const FieldInfo& field) const { return keep_state_ && IsState(field); }
  bool Same(const FieldInfo& field, ConstView a, ConstView b) const {
    return SameField(type_, field, a.data, b.data, {});
  }

  bool IsDivisible(const FieldInfo& field) const {
    if (field.kind != FieldKind::kMessage || IsRepeated(field) || field.message->indivisible) {
      return false;
    }
    if (!IsPresent(live_, field) || !IsPresent(after_, field)) return false;
    return field.shape == FieldShape::kOptional || IsPresent(before_, field);
  }

  bool FollowOneof(std::string_view name) const {
    const auto is_member = [&](const FieldInfo& field) {
      return field.shape == FieldShape::kOneof && field.oneof == name;
    };
    const auto holds_back = [&](const FieldInfo& field) {
      return is_member(field) &&
             (!Same(field, live_, before_) || (Kept(field) && IsPresent(live_, field)));
    };
    if (std::any_of(type_.fields.begin(), type_.fields.end(), holds_back)) return false;
    for (const FieldInfo& field : type_.fields) {
      if (!is_member(field)) continue;
      if (IsPresent(after_, field)) {
        CopyValue(field, MarkPresent(live_, field), ValueAddress(after_, field));
      } else {
        ClearField(live_, field);
      }
    }
    return true;
  }

  const TypeInfo& type_;
  View live_;
  ConstView before_;
  ConstView after_;
  bool keep_state_;
};

}  // namespace

bool FollowEdit(View live, ConstView before, ConstView after, bool keep_state) {
  const Follower follower(live, before, after, keep_state);
  if (live.type->indivisible && follower.HoldsAnyBack()) return false;
  bool changed = false;
  for (const FieldInfo& field : live.type->fields) changed = follower.Follow(field) || changed;
  return changed;
}

}  // namespace warren::detail
