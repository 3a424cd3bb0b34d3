#include "play/route.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "plane.h"

namespace tanks {
namespace {

using warren::Vector3f;

// Less than any tank's radius, so that a tank which touches a wall can still see a way out.
constexpr float kMargin = 0.85F;
constexpr float kUnreached = std::numeric_limits<float>::infinity();

// A line misses a box when x, y or the line's own normal separates them.
bool Blocks(const Obstacle& wall, const Vector3f& from, const Vector3f& to) {
  const float half_x = (to.x - from.x) / 2;
  const float half_y = (to.y - from.y) / 2;
  const float gap_x = from.x + half_x - wall.centre.x;
  const float gap_y = from.y + half_y - wall.centre.y;
  const float reach_x = wall.half_size.x + kMargin;
  const float reach_y = wall.half_size.y + kMargin;
  return std::abs(gap_x) < reach_x + std::abs(half_x) &&
         std::abs(gap_y) < reach_y + std::abs(half_y) &&
         std::abs(gap_x * half_y - gap_y * half_x) <=
             reach_x * std::abs(half_y) + reach_y * std::abs(half_x);
}

struct Node {
  Vector3f at;
  float to_start = 0;
  float to_goal = kUnreached;
  const Node* next = nullptr;
  bool done = false;

  float Estimate() const { return done ? kUnreached : to_start + to_goal; }
};

}  // namespace

// A* over the walls' corners, from the goal back to the start.
Vector3f NextWaypoint(std::span<const Obstacle> walls, const Vector3f& start, const Vector3f& goal,
                      float clearance) {
  std::vector<Node> nodes = {{.at = start}, {.at = goal, .to_goal = 0}};
  for (const Obstacle& wall : walls) {
    const float x = wall.half_size.x + clearance;
    const float y = wall.half_size.y + clearance;
    for (const Vector3f& corner : {Vector3f{x, y, 0}, {x, -y, 0}, {-x, y, 0}, {-x, -y, 0}}) {
      nodes.push_back({wall.centre + corner, Distance(wall.centre + corner, start)});
    }
  }
  while (true) {
    Node& best = *std::min_element(nodes.begin(), nodes.end(), [](const Node& a, const Node& b) {
      return a.Estimate() < b.Estimate();
    });
    if (best.Estimate() == kUnreached) return goal;
    if (&best == &nodes.front()) {
      // Passing a corner closely is as good as reaching it.
      const Node* next = best.next;
      return next->next != nullptr && next->to_start < 1 ? next->next->at : next->at;
    }
    best.done = true;
    for (Node& node : nodes) {
      const float to_goal = best.to_goal + Distance(best.at, node.at);
      const auto blocks = [&](const Obstacle& wall) { return Blocks(wall, best.at, node.at); };
      if (node.done || to_goal >= node.to_goal) continue;
      if (std::any_of(walls.begin(), walls.end(), blocks)) continue;
      node.to_goal = to_goal;
      node.next = &best;
    }
  }
}

}  // namespace tanks
