#include <algorithm>

#include "compare.h"
#include "warren/detail/fields.h"

namespace warren::detail {
namespace {

class Follower {
 public:
  Follower(View live, ConstView before, ConstView after, bool keep_state, bool keep_own)
      : type_(*live.type),
        live_(live),
        before_(before),
        after_(after),
        keep_state_(keep_state),
        keep_own_(keep_own) {}

  bool Follow(const FieldInfo& field) const {
    if (Kept(field) || Same(field, before_, after_)) return false;
    if (IsDivisible(field)) {
      const auto inner = [&](ConstView outer) {
        return ConstView(*field.message, ValueAddress(outer, field));
      };
      const View live = {*field.message, Offset(live_.data, field.layout.offset)};
      return FollowEdit(live, inner(before_), inner(after_), keep_state_);
    }
    if (field.shape == FieldShape::kOneof) return FollowOneof(field.oneof);
    if (!Same(field, live_, before_)) return false;
    CopyField(field, live_.data, after_.data);
    return true;
  }

 private:
  bool Kept(const FieldInfo& field) const { return field.state && keep_own_; }
  bool Same(const FieldInfo& field, ConstView a, ConstView b) const {
    return SameField(type_, field, a.data, b.data, {});
  }

  bool IsDivisible(const FieldInfo& field) const {
    // Part of one rotation and part of another is no rotation.
    if (field.kind != FieldKind::kMessage || IsRepeated(field) ||
        field.message->name == "Quaternionf") {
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
  /// Whether the `state` fields of this message, as opposed to those within it, stay.
  bool keep_own_;
};

}  // namespace

bool FollowEdit(View live, ConstView before, ConstView after, bool keep_state) {
  // Half of one state and half of another, such as a place's x and y, may be no state at all.
  const auto is_played_state = [&](const FieldInfo& field) {
    return field.state && !SameField(*live.type, field, live.data, before.data, {});
  };
  const auto fields = live.type->fields;
  const Follower follower(live, before, after, keep_state,
                          keep_state || std::any_of(fields.begin(), fields.end(), is_played_state));
  bool changed = false;
  for (const FieldInfo& field : fields) changed = follower.Follow(field) || changed;
  return changed;
}

}  // namespace warren::detail
