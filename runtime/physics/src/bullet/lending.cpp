#include <algorithm>
#include <numeric>

#include "bullet/island.h"

namespace warren::physics {
namespace {

/// A body is light beside one that has this many times its mass.
constexpr double kRatio = 3;
/// The cosine within which a push is passed on rather than turned aside.
constexpr double kInLine = 0.65;
/// The most bodies that one lender looks at, which keeps a heap linear.
constexpr int kMostLooks = 64;

class Lender {
 public:
  Lender(Island& island, double gravity, double seconds)
      : movers_(island.movers),
        least_push_(4 * gravity * seconds + 0.05),
        edges_(movers_.size()),
        marks_(movers_.size()) {
    for (const Pair* pair : island.pairs) AddEdges(*pair, seconds);
    for (const Link& link : island.links) {
      const std::size_t a = Island::SlotOf(link.owner);
      const std::size_t b = Island::SlotOf(link.other);
      edges_[a].push_back({b});
      edges_[b].push_back({a});
    }
  }

  void Lend(std::size_t heavy) {
    heavy_ = heavy;
    looks_ = 0;
    borrowers_.clear();
    Mover& lender = movers_[heavy];
    for (const Edge& edge : edges_[heavy]) {
      const bool presses = edge.IsJoint() || edge.impulse + lender.mass * edge.closing >
                                                 movers_[edge.to].mass * least_push_;
      if (IsLight(edge.to) && presses) IsBacked(edge.to, edge.normal);
    }
    const double share = lender.mass / std::max(4.0, 2.0 * static_cast<double>(borrowers_.size()));
    for (const auto& [slot, by_joint] : borrowers_) {
      Mover& borrower = movers_[slot];
      if (borrower.mass >= share) continue;
      // A wheel must spin as freely as ever.
      if (!by_joint) borrower.inertia_factor *= share / borrower.mass;
      lender.mass -= share - borrower.mass;
      borrower.mass = share;
    }
  }

 private:
  struct Edge {
    bool IsJoint() const { return normal.isZero(); }

    std::size_t to;
    /// Into that one.
    btVector3 normal = Zero();
    double impulse = 0;
    /// The speed that is left when the gap has closed.
    double closing = 0;
  };
  struct Mark {
    std::size_t lender = 0;
    bool backed = false;
  };

  void AddEdges(const Pair& pair, double seconds) {
    const std::size_t a = Island::SlotOf(pair.first);
    const std::size_t b = Island::SlotOf(pair.second);
    for (auto each = pair.points.begin(); each != pair.points.end();) {
      Edge edge = {a, each->normal};
      for (; each != pair.points.end() && each->normal == edge.normal; ++each) {
        const btVector3 velocity =
            movers_[b].VelocityAt(each->point) - movers_[a].VelocityAt(each->point);
        edge.impulse += each->impulse;
        edge.closing = std::max(
            edge.closing, edge.normal.dot(velocity) - std::max(0.0, each->distance) / seconds);
      }
      edges_[b].push_back(edge);
      edges_[a].push_back({b, -edge.normal, edge.impulse, edge.closing});
    }
  }

  bool IsLight(std::size_t slot) const {
    return movers_[slot].mass > 0 && kRatio * movers_[slot].mass < movers_[heavy_].mass;
  }

  /// Whether something firm keeps a light body from going along `push`, which through a joint is 0
  /// for any way. If so, it borrows.
  bool IsBacked(std::size_t slot, const btVector3& push) {
    if (marks_[slot].lender == heavy_) return marks_[slot].backed;
    if (++looks_ > kMostLooks) return true;
    marks_[slot] = {heavy_, false};
    bool backed = false;
    for (const Edge& edge : edges_[slot]) {
      if (edge.to == heavy_) continue;
      if (edge.IsJoint()) {
        backed = (push.isZero() && IsLight(edge.to) && IsBacked(edge.to, push)) || backed;
      } else if (push.isZero() || edge.normal.dot(push) > kInLine) {
        backed =
            !IsLight(edge.to) || IsBacked(edge.to, push.isZero() ? edge.normal : push) || backed;
      }
    }
    if (backed) borrowers_.emplace_back(slot, push.isZero());
    return marks_[slot].backed = backed;
  }

  std::vector<Mover>& movers_;
  /// The speed that a push must be able to give a body, to be worth a loan.
  double least_push_;
  std::vector<std::vector<Edge>> edges_;
  std::vector<Mark> marks_;

  // These last for one lender.
  std::size_t heavy_ = 0;
  int looks_ = 0;
  std::vector<std::pair<std::size_t, bool>> borrowers_;
};

}  // namespace

void LendMass(Island& island, double gravity, double seconds) {
  double least = kInfinite;
  double most = 0;
  for (const Mover& mover : island.movers) {
    if (mover.mass > 0) least = std::min(least, mover.mass);
    most = std::max(most, mover.mass);
  }
  if (island.pairs.empty() || most <= kRatio * least) return;
  std::vector<std::size_t> order(island.movers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t slot) { return -island.movers[slot].mass; });
  Lender lender(island, gravity, seconds);
  for (const std::size_t slot : order) {
    if (island.movers[slot].mass > kRatio * least) lender.Lend(slot);
  }
}

}  // namespace warren::physics
