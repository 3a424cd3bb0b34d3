#include "bullet/joint_rows.h"

#include <algorithm>
#include <numbers>
#include "warren/portable_math.h"

namespace warren::physics {
namespace {

using Kind = JointRow::Kind;

class RowMaker {
 public:
  RowMaker(const JointSpec& joint, const JointEnd& owner, const JointEnd& other,
           std::vector<JointRow>& rows)
      : joint_(joint),
        owner_(owner),
        other_(other),
        rows_(rows),
        home_(other.pose * ToBullet(joint.rest.rotation, joint.rest.position)),
        anchor_(owner.pose(ToBullet(joint.anchor))),
        home_anchor_(home_(ToBullet(joint.anchor))),
        local_axis_(ToBullet(joint.axis).normalized()),
        axis_(owner.pose.getBasis() * local_axis_),
        home_axis_(home_.getBasis() * local_axis_) {
    home_.getBasis().transposeTimes(owner.pose.getBasis()).getRotation(turned_);
    btPlaneSpace1(local_axis_, across_[0], across_[1]);
    for (btVector3& each : across_) each = home_.getBasis() * each;
  }

  double Make(double seconds) {
    const btMatrix3x3& world = btMatrix3x3::getIdentity();
    if (joint_.kind == JointKind::kPrismatic) {
      for (const btVector3& each : across_) rows_.push_back(Shift(each, anchor_));
    } else {
      for (int i = 0; i < 3; ++i) rows_.push_back(Shift(world[i], home_anchor_));
    }
    if (joint_.kind == JointKind::kBall) {
      AddBall();
      return 0;
    }
    if (joint_.kind == JointKind::kRevolute) {
      const btVector3 lean = home_axis_.cross(axis_);
      for (const btVector3& each : across_) rows_.push_back(Turn(each, lean.dot(each)));
      const double angle =
          joint_.position + std::remainder(Twist() - joint_.position, 2 * std::numbers::pi);
      return AddFreedom(Turn(home_axis_, angle), seconds);
    }
    const btVector3 error = home_.getBasis() * AngleOf(turned_);
    for (int i = 0; i < 3; ++i) rows_.push_back(Turn(world[i], error[i]));
    return joint_.kind == JointKind::kFixed ? 0 : AddFreedom(Shift(home_axis_, anchor_), seconds);
  }

 private:
  /// `on_other` is the point at which the other body bears it.
  JointRow Shift(const btVector3& along, const btVector3& on_other) const {
    return {Kind::kHold, along, (anchor_ - owner_.centre).cross(along),
            -(on_other - other_.centre).cross(along), along.dot(anchor_ - home_anchor_)};
  }
  static JointRow Turn(const btVector3& about, double angle) {
    return {Kind::kHold, Zero(), about, -about, angle};
  }
  double Twist() const {
    const double sine = local_axis_.dot({turned_.x(), turned_.y(), turned_.z()});
    return std::remainder(2 * portable::Atan2(sine, turned_.w()), 2 * std::numbers::pi);
  }

  void AddLimits(const JointRow& row, double low, double high) {
    if (low > -kInfinite) {
      rows_.push_back({low == high ? Kind::kHold : Kind::kLimit, row.linear, row.owner_turn,
                       row.other_turn, row.value - low});
    }
    if (high < kInfinite && high != low) {
      rows_.push_back(
          {Kind::kLimit, -row.linear, -row.owner_turn, -row.other_turn, high - row.value});
    }
  }

  void AddMotor(JointRow row, double speed) {
    if (joint_.motor_strength == 0) return;
    row.kind = Kind::kMotor;
    row.value = speed;
    rows_.push_back(row);
  }

  double AddFreedom(const JointRow& row, double seconds) {
    AddLimits(row, joint_.low, joint_.high);
    // The motor never fights a limit.
    AddMotor(row, std::clamp<double>(joint_.motor_speed.x,
                                     std::min(0.0, joint_.low - row.value) / seconds,
                                     std::max(0.0, joint_.high - row.value) / seconds));
    return row.value;
  }

  void AddBall() {
    const btVector3 lean = home_axis_.cross(axis_);
    const double cosine = home_axis_.dot(axis_);
    if (joint_.swing == 0) {
      for (const btVector3& each : across_) rows_.push_back(Turn(each, lean.dot(each)));
    } else {
      AddLimits(Turn(DirectionOf(lean, across_[0]), portable::Atan2(lean.length(), cosine)),
                -kInfinite, joint_.swing);
    }
    AddLimits(Turn((home_axis_ + axis_) / std::max(0.1, 1 + cosine), Twist()), joint_.low,
              joint_.high);
    const btMatrix3x3 own = home_.getBasis() * ToBullet(joint_.rotation, {}).getBasis();
    for (int i = 0; i < 3; ++i)
      AddMotor(Turn(own.getColumn(i), 0), ToBullet(joint_.motor_speed)[i]);
  }

  const JointSpec& joint_;
  const JointEnd& owner_;
  const JointEnd& other_;
  std::vector<JointRow>& rows_;
  /// Where the owner would be at rest.
  btTransform home_;
  btVector3 anchor_;
  btVector3 home_anchor_;
  btVector3 local_axis_;
  btVector3 axis_;
  btVector3 home_axis_;
  /// At right angles to the last.
  btVector3 across_[2];
  /// From home, in its axes.
  btQuaternion turned_;
};

}  // namespace

double AppendRows(const JointSpec& joint, const JointEnd& owner, const JointEnd& other,
                  double seconds, std::vector<JointRow>& rows) {
  return RowMaker(joint, owner, other, rows).Make(seconds);
}

}  // namespace warren::physics
