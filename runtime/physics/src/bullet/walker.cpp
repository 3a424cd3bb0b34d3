#include "bullet/walker.h"

#include <algorithm>
#include <limits>

#include "bullet/probes.h"
#include "warren/portable_math.h"

namespace warren::physics {
namespace {

/// How many surfaces one move may glance off.
constexpr int kMostGlances = 5;

struct Touch {
  const Body* body;
  Gap gap;
};

/// One step of one character. Its capsule never comes nearer than the skin to anything.
class Walker {
 public:
  Walker(const Space& space, const Body& body, const Stride& from, const Vector3f& gravity)
      : space_(space),
        body_(body),
        given_(from.controller),
        up_(UpOf(gravity)),
        gravity_(ToBullet(gravity) * given_.fGravityScale),
        // A slope of exactly the limit is within it.
        least_rise_(portable::Cos(btRadians(given_.fMaxSlopeDegrees)) - 1e-4),
        capsule_(body.solids.front().convex.Moved(-body.pose.getOrigin())),
        at_(from.position[0], from.position[1], from.position[2]) {}

  Stride Step(double seconds, bool carried) {
    const btVector3 start = at_;
    const btVector3 inherited = given_.bGrounded ? Ride(carried) : Zero();
    PushOut();
    momentum_ = ToBullet(given_.vMomentum);
    if (gravity_.isZero()) {
      Glide((ToBullet(given_.vMove) + momentum_) * seconds);
      level_ = Foot();
      FindGround();
      return Result(start, seconds);
    }
    if (given_.bGrounded && given_.bJump) momentum_ += up_ * given_.fJumpSpeed;
    standing_ = given_.bGrounded && momentum_.dot(up_) <= 0;
    if (standing_) momentum_ = Zero();
    // On an edge, its foot hangs below what it stands on.
    const double hang = ToBullet(given_.vGroundPoint).dot(up_) - Foot();
    level_ = Foot() + (standing_ ? std::clamp(hang, 0.0, capsule_.Radius()) : 0);
    walk_ = Flat(ToBullet(given_.vMove)) * seconds;
    Advance();
    if (standing_ && !ground_) Land(given_.fStepHeight + Descent());
    if (!ground_) {
      momentum_ += inherited;
      standing_ = false;
      Fall(seconds);
    }
    return Result(start, seconds);
  }

 private:
  Convex Capsule() const { return capsule_.Moved(at_); }
  btVector3 Sole() const { return Capsule().Support(-up_) - up_ * (capsule_.Radius() + kSkin); }
  double Foot() const { return Sole().dot(up_); }
  btVector3 Flat(const btVector3& v) const { return v - up_ * v.dot(up_); }
  bool IsGentle(const btVector3& normal) const { return normal.dot(up_) >= least_rise_; }
  /// How far the steepest ground falls away in this step.
  double Descent() const {
    return walk_.length() * portable::Tan(portable::Acos(least_rise_)) + 2 * kSkin;
  }
  bool Blocks(const Body& other) const { return &other != ignored_ && body_.Meets(other); }

  /// Shortens `travel` to the first impact of the shape.
  std::optional<Touch> Probe(const Convex& shape, btVector3& travel, double clearance) const {
    const double tolerance = std::min(clearance / 50, travel.length() / 100);
    std::optional<Touch> first;
    double fraction = 1;
    for (const Collider* each :
         space_.ListNear(Space::kSolids, shape.GetBounds().Grown(clearance), travel)) {
      if (!Blocks(*each->body)) continue;
      const std::optional<Impact> impact = CastAt(shape, travel, *each, clearance, tolerance);
      if (!impact || (first && impact->fraction >= fraction)) continue;
      first = {each->body, impact->gap};
      fraction = impact->fraction;
    }
    travel *= fraction;
    return first;
  }

  /// Goes as far as it can, and leaves the rest in `travel`.
  std::optional<Touch> Move(btVector3& travel) {
    if (travel.length2() < 1e-18) return std::nullopt;
    btVector3 made = travel;
    const std::optional<Touch> touch = Probe(Capsule(), made, kSkin);
    at_ += made;
    travel -= made;
    return touch;
  }

  std::optional<Touch> LookDown(const btVector3& from, double reach) const {
    btVector3 travel = -up_ * reach;
    return Probe(Convex::Sphere(from, 0), travel, 0);
  }

  std::vector<Touch> Within(double distance) const {
    const Convex capsule = Capsule();
    const Bounds box = capsule.GetBounds().Grown(distance);
    std::vector<Touch> touches;
    for (const Collider* each : space_.ListNear(Space::kSolids, box, Zero())) {
      if (!Blocks(*each->body)) continue;
      each->ForEachConvex(box, Zero(), [&](const Convex& other) {
        const Gap gap = FindGap(capsule, other);
        if (gap.distance < distance) touches.push_back({each->body, gap});
      });
    }
    return touches;
  }

  /// Takes out of `v` what goes into a surface, or into the crease that it makes with the last.
  static void Deflect(btVector3& v, const btVector3& normal, const btVector3& last) {
    v -= normal * std::min(0.0, v.dot(normal));
    if (v.dot(last) >= -1e-6 * v.length()) return;
    const btVector3 crease = DirectionOf(normal.cross(last));
    v = crease * v.dot(crease);
  }

  /// Moves, sliding along whatever it meets.
  void Glide(btVector3 travel) {
    btVector3 last = Zero();
    for (int i = 0; i < kMostGlances; ++i) {
      const std::optional<Touch> touch = Move(travel);
      if (!touch) return;
      Deflect(travel, touch->gap.normal, last);
      last = touch->gap.normal;
    }
  }

  /// Goes where its ground has gone, and returns the velocity that it has from the ground.
  btVector3 Ride(bool carried) {
    const Body* ground = space_.Find(given_.ground);
    if (ground == nullptr) return Zero();
    const btVector3 point = ground->pose(ToBullet(given_.vGroundLocal));
    const btVector3 stood = ToBullet(given_.vGroundPoint);
    const btVector3 stands = at_ + ToBullet(given_.vGroundOffset);
    // Rounded as it was when it was stored, so that still ground gives exactly nothing.
    const btVector3 shift = ToBullet(FromBullet(point) - given_.vGroundPoint);
    const double moved = stands.distance(stood);
    const bool stayed = moved <= 1e-6 + stood.length() * std::numeric_limits<float>::epsilon();
    // The game may have moved the character as well: away from its ground, or along with it.
    const bool along = carried || (!stayed && point.distance(stands) < shift.length() / 2);
    if (!along && !stayed && moved > capsule_.Radius()) return Zero();
    if (!carried && !shift.isZero()) {
      ignored_ = ground;
      Glide(along || stayed ? point - stands : shift);
      ignored_ = nullptr;
    }
    return along ? Zero() : ground->VelocityAt(point);
  }

  /// Gets out of what has moved into it. A dynamic body gives way instead, unless it is underfoot.
  void PushOut() {
    for (int i = 0; i < kMostGlances; ++i) {
      std::vector<Touch> touches = Within(kSkin / 2);
      std::erase_if(touches, [&](const Touch& each) {
        return each.body->IsDynamic() && !IsGentle(each.gap.normal);
      });
      if (touches.empty()) return;
      const Gap gap =
          std::ranges::min(touches, {}, [](const Touch& each) { return each.gap.distance; }).gap;
      const btVector3 away = IsGentle(gap.normal) ? up_ / gap.normal.dot(up_) : gap.normal;
      Glide(away * (kSkin - gap.distance));
    }
  }

  /// Walks: up gentle slopes at its full speed over the ground, and along steep ones as along
  /// walls. Returns the first of those.
  std::optional<Touch> Slide() {
    std::optional<Touch> blocker;
    btVector3 travel = walk_;
    btVector3 last = Zero();
    for (int i = 0; i < kMostGlances; ++i) {
      const std::optional<Touch> touch = Move(travel);
      if (!touch) break;
      const btVector3& normal = touch->gap.normal;
      const btVector3 wall = DirectionOf(Flat(normal));
      btVector3 flat = Flat(travel);
      if (IsGentle(normal)) {
        travel = flat - up_ * (flat.dot(normal) / up_.dot(normal));
        continue;
      }
      if (!blocker) blocker = touch;
      if (flat.dot(wall) < -1e-6 * flat.length()) {
        Deflect(flat, wall, last);
        last = wall;
        travel = flat;
      } else {
        Deflect(travel, normal, last);
      }
      if (travel.dot(walk_) <= 0) break;
    }
    return blocker;
  }

  /// Walks, and steps up on to what is in the way if that takes it farther.
  void Advance() {
    const btVector3 start = at_;
    const double foot = Foot();
    const std::optional<Touch> blocker = Slide();
    if (!blocker || !standing_ || given_.fStepHeight == 0) return;
    const btVector3 blocked = at_;
    const double highest = level_ + given_.fStepHeight;
    const double edge = blocker->gap.point.dot(up_);
    if (edge > highest + kSkin && blocker->gap.normal.dot(up_) > 0.01) return;
    // The second height is for a step under a lintel.
    for (const double height : {highest, edge}) {
      if (height > highest) break;
      at_ = start;
      btVector3 rise = up_ * (height - foot);
      Move(rise);
      Slide();
      if ((at_ - blocked).dot(walk_) > walk_.length2() / 100 && Land(Foot() - foot + Descent()) &&
          ground_->gap.point.dot(up_) <= highest + kSkin &&
          (at_ - blocked).dot(walk_) > walk_.length2() / 100) {
        return;
      }
      ground_.reset();
    }
    at_ = blocked;
  }

  /// Whether it can stand on a touch. If that is the edge of a step, it gets the normal of the top.
  bool Bears(Gap& gap) const {
    if (IsGentle(gap.normal)) return true;
    if (gap.normal.dot(up_) < 0.01 || gap.point.dot(up_) > level_ + given_.fStepHeight + kSkin) {
      return false;
    }
    const btVector3 outward = DirectionOf(Flat(gap.normal));
    const double leaving = DirectionOf(walk_).dot(outward);
    if (!standing_ && leaving >= 0) return false;
    const std::optional<Touch> top = LookDown(gap.point - outward * kSkin + up_ * 0.05, 0.06);
    if (!top || !IsGentle(top->gap.normal)) return false;
    // Off a stair it rolls down to the next, but off a cliff it falls.
    if (leaving > 0.1 && !LookDown(Sole() + up_ * kSkin, 2 * (given_.fStepHeight + kSkin)))
      return false;
    gap.normal = top->gap.normal;
    return true;
  }

  bool FindGround() {
    std::vector<Touch> touches = Within(2 * kSkin);
    std::ranges::stable_sort(touches, {},
                             [&](const Touch& each) { return -each.gap.normal.dot(up_); });
    for (Touch& touch : touches) {
      if (!Bears(touch.gap)) continue;
      ground_ = touch;
      return true;
    }
    return false;
  }

  /// Drops to ground within `reach`, or stays where it is.
  bool Land(double reach) {
    const btVector3 start = at_;
    btVector3 travel = -up_ * reach;
    btVector3 last = Zero();
    for (int i = 0; i < kMostGlances; ++i) {
      const std::optional<Touch> touch = Move(travel);
      if (!touch) break;
      if (IsGentle(touch->gap.normal)) ground_ = touch;
      if (ground_ || FindGround()) return true;
      Deflect(travel, touch->gap.normal, last);
      last = touch->gap.normal;
    }
    at_ = start;
    return false;
  }

  void Fall(double seconds) {
    btVector3 travel = (momentum_ + gravity_ * (seconds / 2)) * seconds;
    momentum_ += gravity_ * seconds;
    if (momentum_.length() > kMaxSpeed / 2) momentum_ *= kMaxSpeed / 2 / momentum_.length();
    const double drop = -travel.dot(up_);
    const double height = at_.dot(up_);
    std::optional<Touch> last;
    bool pinched = false;
    for (int i = 0; i < kMostGlances; ++i) {
      const std::optional<Touch> touch = Move(travel);
      if (!touch) break;
      level_ = Foot();
      if ((drop > 0 || IsGentle(touch->gap.normal)) && FindGround()) return;
      Deflect(travel, touch->gap.normal, last ? last->gap.normal : Zero());
      Deflect(momentum_, touch->gap.normal, last ? last->gap.normal : Zero());
      pinched = last.has_value();
      last = touch;
    }
    // Wedged between steep slopes, it must be able to jump out.
    if (pinched && drop > 0 && height - at_.dot(up_) < drop / 100 &&
        momentum_.length() < 2 * gravity_.length() * seconds) {
      ground_ = last;
    }
  }

  Stride Result(const btVector3& start, double seconds) const {
    Stride stride = {given_, {at_.x(), at_.y(), at_.z()}};
    CharacterController& now = stride.controller;
    now.bJump = false;
    now.vVelocity = FromBullet((at_ - start) / seconds);
    now.bGrounded = ground_.has_value();
    now.vMomentum = ground_ && !gravity_.isZero() ? Vector3f() : FromBullet(momentum_);
    now.ground = {};
    now.vGroundNormal = now.vGroundLocal = now.vGroundPoint = now.vGroundOffset = {};
    if (!ground_) return stride;
    const btTransform& pose = ground_->body->pose;
    now.ground = ground_->body->spec.entity;
    now.vGroundNormal = FromBullet(ground_->gap.normal);
    now.vGroundLocal = FromBullet(pose.invXform(ground_->gap.point));
    const btVector3 point = pose(ToBullet(now.vGroundLocal));
    now.vGroundPoint = FromBullet(point);
    now.vGroundOffset = FromBullet(point - at_);
    return stride;
  }

  const Space& space_;
  const Body& body_;
  const CharacterController& given_;
  const btVector3 up_;
  const btVector3 gravity_;
  /// The least upward part of the normal of a slope that it can stand on.
  const double least_rise_;
  /// Less the entity's position.
  const Convex capsule_;

  btVector3 at_;
  btVector3 walk_ = Zero();
  btVector3 momentum_ = Zero();
  /// The height from which a step is measured.
  double level_ = 0;
  /// Whether it began on the ground, and has not left it.
  bool standing_ = false;
  std::optional<Touch> ground_;
  const Body* ignored_ = nullptr;
};

}  // namespace

Stride WalkThrough(const Space& space, const Body& character, const Stride& from,
                   const Vector3f& gravity, double seconds, bool carried) {
  return Walker(space, character, from, gravity).Step(seconds, carried);
}

}  // namespace warren::physics
