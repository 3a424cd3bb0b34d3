#include "bullet/joint_solver.h"

#include <algorithm>

namespace warren::physics {
namespace {

using Kind = JointRow::Kind;

JointEnd EndAt(const Body* body, const btTransform& pose) {
  return {pose, body != nullptr ? pose(body->local_centre) : Zero()};
}

JointEnd EndNow(const Body* body) {
  return EndAt(body, body != nullptr ? body->pose : btTransform::getIdentity());
}

/// A kinematic body has already moved when the step begins.
JointEnd EndBefore(const Body* body) {
  const bool moved = body != nullptr && body->spec.motion == Motion::kKinematic &&
                     !(body->memory.linear.isZero() && body->memory.angular.isZero());
  return moved ? EndAt(body, body->previous) : EndNow(body);
}

JointEnd EndAfter(const Body* body, const Mover& mover, double seconds) {
  JointEnd before = EndBefore(body);
  if (mover.body == nullptr) return before;
  return EndAt(mover.body, Displaced(before.pose, mover.body->local_centre, mover.linear * seconds,
                                     mover.angular * seconds));
}

/// Neighbours near each other, breadth first.
void OrderLinks(Island& island) {
  if (island.links.size() < 3) return;
  std::vector<std::vector<std::size_t>> links_of(island.movers.size());
  for (std::size_t i = 0; i < island.links.size(); ++i) {
    for (const Body* body : {island.links[i].owner, island.links[i].other}) {
      if (island.MoverOf(body).mass > 0) links_of[body->slot].push_back(i);
    }
  }
  std::vector<bool> taken(island.links.size());
  std::vector<Link> ordered;
  const auto take = [&](std::size_t link) {
    if (!taken[link]) ordered.push_back(island.links[link]);
    taken[link] = true;
  };
  for (std::size_t seed = 0, next = 0; seed < island.links.size(); ++seed) {
    for (take(seed); next < ordered.size(); ++next) {
      for (const Body* body : {ordered[next].owner, ordered[next].other}) {
        for (const std::size_t link : std::exchange(links_of[Island::SlotOf(body)], {})) take(link);
      }
    }
  }
  island.links = std::move(ordered);
}

}  // namespace

void JointSolver::Prepare(Island& island, double seconds) {
  // Rounding would swamp a row if the masses or inertias in it were further apart than this.
  constexpr double kLeastShare = 1e-5;
  OrderLinks(island);
  island.taut = false;
  double most = 0;
  for (const Link& link : island.links) {
    most = std::max({most, island.MoverOf(link.owner).mass, island.MoverOf(link.other).mass});
  }
  std::vector<double> needed(island.movers.size(), -1);
  for (const Link& link : island.links) {
    const btVector3 anchor = link.owner->pose(ToBullet(link.Spec().anchor));
    const auto& impulses = link.Memory().impulses;
    const bool slides = link.Spec().kind == JointKind::kPrismatic;
    const double pull = btVector3(impulses[0], impulses[1], slides ? 0 : impulses[2]).length();
    for (const Body* body : {link.owner, link.other}) {
      Mover& mover = island.MoverOf(body);
      if (mover.mass == 0) continue;
      mover.mass = std::max(mover.mass, most * kLeastShare);
      const double arm = anchor.distance(mover.centre);
      needed[body->slot] = std::max(0.0, needed[body->slot]) +
                           arm * (2 * pull * seconds + mover.mass * arm * kLeastShare);
    }
  }
  for (std::size_t slot = 0; slot < needed.size(); ++slot) {
    if (needed[slot] < 0) continue;
    Mover& mover = island.movers[slot];
    const Body& body = *mover.body;
    const double own = std::min({body.inertia[0][0], body.inertia[1][1], body.inertia[2][2]}) *
                       body.spec.settings.fMass;
    mover.inverse_mass = FreeAxes(body.spec.settings.lockPosition) / mover.mass;
    mover.inverse_inertia =
        body.InverseInertia(std::max(0.0, needed[slot] / mover.inertia_factor - own)) *
        (1 / mover.inertia_factor);
    island.taut = island.taut || needed[slot] > own;
  }
}

void JointSolver::AddRows(const Link& link) {
  for (const JointRow& made : made_) {
    RowSystem::Row& row = system_.rows.emplace_back();
    static_cast<JointRow&>(row) = made;
    row.owner = Island::SlotOf(link.owner);
    row.other = Island::SlotOf(link.other);
    if (made.kind == Kind::kLimit) row.least = 0;
  }
}

void JointSolver::Begin(Island& island, double seconds) {
  island_ = &island;
  seconds_ = seconds;
  aims_left_ = 3;
  system_.rows.clear();
  starts_.assign(1, 0);
  for (const Link& link : island.links) {
    made_.clear();
    AppendRows(link.Spec(), EndBefore(link.owner), EndBefore(link.other), seconds, made_);
    AddRows(link);
    for (std::size_t i = 0; i < made_.size(); ++i) {
      RowSystem::Row& row = system_.rows[starts_.back() + i];
      if (row.kind == Kind::kMotor) {
        row.target = row.value;
        row.most = link.Spec().motor_strength * seconds;
        row.least = -row.most;
      } else if (row.kind == Kind::kLimit) {
        row.target = -std::max(0.0, row.value) / seconds;
      }
      row.impulse = std::clamp(link.Memory().impulses[i], row.least, row.most);
      row.free = row.impulse > row.least && row.impulse < row.most;
    }
    starts_.push_back(system_.rows.size());
  }
  system_.Begin(island.movers);
}

double JointSolver::Iterate() {
  const double worst = system_.Iterate();
  return aims_left_-- > 0 ? std::max(worst, Aim()) : worst;
}

double JointSolver::Aim() {
  // The quick flutter of a chain needs the damping that aiming would take away.
  const bool chain = island_->links.size() > 1;
  const double fastest = (chain ? 0.2 : 0.5) / seconds_;
  const auto flutters = [&](const Link& link) {
    const btVector3 anchor = link.owner->pose(ToBullet(link.Spec().anchor));
    return std::ranges::any_of(std::array{link.owner, link.other}, [&](const Body* body) {
      const Mover& mover = island_->MoverOf(body);
      return !(mover.angular.length() < fastest) && anchor.distance2(mover.centre) > 1e-8;
    });
  };
  if ((chain && island_->taut) || std::ranges::any_of(island_->links, flutters)) return 0;
  double most = 0;
  for (std::size_t i = 0; i < island_->links.size(); ++i) {
    const Link& link = island_->links[i];
    const Mover& owner = island_->MoverOf(link.owner);
    const Mover& other = island_->MoverOf(link.other);
    if (std::max(owner.angular.length(), other.angular.length()) * seconds_ < 1e-4) continue;
    made_.clear();
    AppendRows(link.Spec(), EndAfter(link.owner, owner, seconds_),
               EndAfter(link.other, other, seconds_), seconds_, made_);
    for (std::size_t k = 0; k < made_.size(); ++k) {
      RowSystem::Row& row = system_.rows[starts_[i] + k];
      if (row.kind != Kind::kHold || row.linear.isZero()) continue;
      const double target =
          RowSystem::RateOf(row, owner, other) - (made_[k].value - row.value) / seconds_;
      most = std::max(most, std::abs(target - std::exchange(row.target, target)));
    }
  }
  return most;
}

bool JointSolver::Break(Island& island, double seconds, bool all) {
  const Link* worst = nullptr;
  OnJointBroken worst_load;
  double most = 1;
  for (std::size_t i = 0; i < island.links.size(); ++i) {
    btVector3 force = Zero();
    btVector3 torque = Zero();
    for (std::size_t k = starts_[i]; k < starts_[i + 1]; ++k) {
      const RowSystem::Row& row = system_.rows[k];
      force += row.linear * (row.impulse / seconds);
      if (row.linear.isZero()) torque += row.owner_turn * (row.impulse / seconds);
    }
    const Link& link = island.links[i];
    const JointBreakForce& limit = link.Spec().break_force;
    // A limit of 0 is not passed by mere rounding.
    const double excess = std::max(force.length() / (limit.fLinear + 1e-6),
                                   torque.length() / (limit.fAngular + 1e-6));
    if (!(excess > (all ? 1 : most))) continue;
    most = excess;
    worst = &link;
    worst_load = {link.Spec().other, static_cast<float>(force.length()),
                  static_cast<float>(torque.length())};
    if (all) link.Memory().breach = worst_load;
  }
  if (worst == nullptr) return false;
  worst->Memory().breach = worst_load;
  std::erase_if(island.links, [](const Link& link) { return link.Memory().breach.has_value(); });
  return true;
}

void JointSolver::End(Island& island, double seconds) {
  for (std::size_t i = 0; i < island.links.size(); ++i) {
    const Link& link = island.links[i];
    link.Memory().impulses = {};
    for (std::size_t k = starts_[i]; k < starts_[i + 1]; ++k) {
      const double impulse = system_.rows[k].impulse;
      if (std::isfinite(impulse) && !system_.IsRedundant(k))
        link.Memory().impulses[k - starts_[i]] = impulse;
    }
    if (link.Spec().kind != JointKind::kRevolute) continue;
    // So that a hinge which turns far in a step counts its whole turns.
    const btVector3 axis = link.owner->pose.getBasis() * ToBullet(link.Spec().axis);
    const double turn =
        seconds * axis.dot(island.MoverOf(link.owner).angular - island.MoverOf(link.other).angular);
    if (std::abs(turn) < kMaxSpeed) link.Spec().position += static_cast<float>(turn);
  }
}

double JointSolver::ListErrors(Island& island, double seconds) {
  system_.rows.clear();
  for (const Link& link : island.links) {
    made_.clear();
    link.Spec().position = static_cast<float>(
        AppendRows(link.Spec(), EndNow(link.owner), EndNow(link.other), seconds, made_));
    std::erase_if(made_, [](const JointRow& row) { return row.kind == Kind::kMotor; });
    AddRows(link);
  }
  double worst = 0;
  for (RowSystem::Row& row : system_.rows) {
    row.target = -row.value;
    row.free = row.kind == Kind::kHold || row.value < 0;
    if (row.free) worst = std::max(worst, std::abs(row.value));
  }
  return worst;
}

void JointSolver::Correct(Island& island, double seconds) {
  constexpr int kMostRounds = 4;
  constexpr double kClosed = 1e-5;
  // The rows are only true for small movements.
  constexpr double kLongest = 0.2;
  // The other islands have had the bodies that are not dynamic since.
  for (std::size_t slot = 1; slot < island.movers.size(); ++slot)
    island.movers[slot].body->slot = slot;
  for (int round = 0; ListErrors(island, seconds) > kClosed && round < kMostRounds; ++round) {
    for (Mover& mover : island.movers) mover.linear = mover.angular = Zero();
    system_.Begin(island.movers);
    system_.Iterate();
    double longest = kLongest;
    double sum = 0;
    for (const Mover& mover : island.movers) {
      longest = std::max({longest, mover.linear.length(), mover.angular.length()});
      sum += mover.linear.length() + mover.angular.length();
    }
    if (!std::isfinite(sum)) return;
    for (const Mover& mover : island.movers) {
      if (mover.mass == 0) continue;
      Body& body = *mover.body;
      body.pose = Displaced(body.pose, body.local_centre, mover.linear * (kLongest / longest),
                            mover.angular * (kLongest / longest));
    }
  }
}

}  // namespace warren::physics
