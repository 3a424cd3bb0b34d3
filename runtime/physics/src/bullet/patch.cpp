#include "bullet/patch.h"

#include <algorithm>
#include <span>

namespace warren::physics {
namespace {

using Spot = Patch::Spot;

constexpr double kSameNormal = 0.99995;

/// Cuts away what is on the far side of a plane.
void Cut(const Polygon& from, const btVector3& origin, const btVector3& outward, Polygon& to) {
  to.count = 0;
  for (std::size_t i = 0; i < from.count; ++i) {
    const btVector3& here = from.corners[i];
    const btVector3& next = from.corners[(i + 1) % from.count];
    const double here_out = outward.dot(here - origin);
    const double next_out = outward.dot(next - origin);
    if (here_out <= 0) to.Add(here);
    const bool doubles_back = from.count == 2 && i == 1;
    if (here_out * next_out < 0 && !doubles_back)
      to.Add(here.lerp(next, here_out / (here_out - next_out)));
  }
}

/// Leaves of `face` what is over `base`, a side or an edge. Returns it or `spare`.
const Polygon& Clip(const Polygon& base, Polygon& face, Polygon& spare) {
  const btVector3 middle = (base.corners[0] + base.corners[1] + base.corners[base.count - 1]) / 3;
  Polygon* from = &face;
  Polygon* to = &spare;
  for (std::size_t i = 0; i < base.count; ++i) {
    const btVector3& corner = base.corners[i];
    const btVector3 edge = base.corners[(i + 1) % base.count] - corner;
    btVector3 outward = base.count == 2 ? edge : edge.cross(base.normal);
    if (outward.dot(middle - corner) > 0) outward = -outward;
    Cut(*from, corner, outward, *to);
    std::swap(from, to);
  }
  return *from;
}

/// Keeps the deepest spot, and three more that span the most.
void Keep(std::span<const Spot> spots, Patch& patch) {
  patch.count = 0;
  patch.distance = std::ranges::min(spots, {}, &Spot::distance).distance;
  if (spots.size() <= patch.spots.size()) {
    for (const Spot& spot : spots) patch.spots[patch.count++] = spot;
    return;
  }
  const auto take = [&](double least, const auto& score) {
    const Spot* best = nullptr;
    for (const Spot& spot : spots) {
      // The earlier of two that are nearly as good, so that noise does not change the choice.
      if (const double value = score(spot); value > least) {
        least = value + 1e-5 * std::min(1.0, value * 100);
        best = &spot;
      }
    }
    if (best != nullptr) patch.spots[patch.count++] = *best;
    return best != nullptr;
  };
  take(0, [&](const Spot& spot) { return 1 + patch.distance - spot.distance; });
  const btVector3 first = patch.spots[0].point;
  if (!take(1e-6, [&](const Spot& spot) { return spot.point.distance(first); })) return;
  const btVector3 across = DirectionOf(patch.normal.cross(patch.spots[1].point - first));
  for (const double side : {1.0, -1.0}) {
    take(1e-6, [&](const Spot& spot) { return side * across.dot(spot.point - first); });
  }
  // On a line, the deepest may be in the middle.
  if (patch.count > 2) return;
  const btVector3 back = DirectionOf(first - patch.spots[1].point);
  take(1e-6, [&](const Spot& spot) { return back.dot(spot.point - first); });
}

bool AreParallel(const Polygon& a, const Polygon& b) {
  return a.count == 2 && b.count == 2 &&
         std::abs(DirectionOf(a.corners[1] - a.corners[0])
                      .dot(DirectionOf(b.corners[1] - b.corners[0]))) > 0.999;
}

/// Whether one is a triangle, whose face is square to the gap.
bool TriangleFits(const Convex& a, double a_fits, const Convex& b, double b_fits) {
  return a.IsTriangle() ? a_fits > kSameNormal : b.IsTriangle() && b_fits > kSameNormal;
}

}  // namespace

std::optional<Patch> FindPatch(const Convex& a, const Convex& b, double margin) {
  const Gap gap = FindGap(a, b);
  if (!(gap.distance <= margin)) return std::nullopt;
  Polygon of_a;
  Polygon of_b;
  a.FindFace(-gap.normal, of_a);
  b.FindFace(gap.normal, of_b);
  const double a_fits = -of_a.normal.dot(gap.normal);
  const double b_fits = of_b.normal.dot(gap.normal);
  Patch patch;
  patch.normal = gap.normal;

  std::array<Spot, 2 * Hull::kMaxCorners + 1> spots;
  std::size_t count = 0;
  double least = kInfinite;
  const bool flat = std::max(a_fits, b_fits) > 0.999 && std::min(of_a.count, of_b.count) >= 2;
  if (flat || AreParallel(of_a, of_b)) {
    const bool on_a = a_fits > b_fits + 1e-9;
    const Polygon& base = on_a ? of_a : of_b;
    if (flat) patch.normal = on_a ? -of_a.normal : of_b.normal;
    // Else a barrel would meet the next triangle of a flat floor ahead of the line that it lies on.
    if (flat && on_a && a.IsTriangle()) b.FindFace(patch.normal, of_b);
    if (flat && !on_a && b.IsTriangle()) a.FindFace(-patch.normal, of_a);
    Polygon spare;
    const Polygon& over = Clip(base, on_a ? of_b : of_a, spare);
    for (const btVector3& corner : std::span(over.corners).first(over.count)) {
      const double apart = patch.normal.dot(corner - base.corners[0]) * (on_a ? -1 : 1);
      const double distance = apart - a.Radius() - b.Radius();
      if (distance > margin) continue;
      spots[count++] = {corner + patch.normal * (b.Radius() - (on_a ? 0 : apart)), distance};
      least = std::min(least, distance);
    }
  }
  if (count == 0) patch.normal = gap.normal;
  patch.on_triangle = TriangleFits(a, a_fits, b, b_fits) && (count > 0 || !flat);
  if (least > gap.distance + 0.002) spots[count++] = {gap.point, gap.distance};
  Keep(std::span(spots).first(count), patch);
  return patch;
}

void MergePatches(std::vector<Patch>& patches) {
  if (patches.size() < 2) return;
  std::stable_partition(patches.begin(), patches.end(),
                        [](const Patch& each) { return each.on_triangle; });
  std::vector<Patch> merged;
  std::vector<std::vector<Spot>> spots;
  for (const Patch& patch : patches) {
    const auto same = std::ranges::find_if(
        merged, [&](const Patch& each) { return each.normal.dot(patch.normal) > kSameNormal; });
    const auto index = static_cast<std::size_t>(same - merged.begin());
    // The shape is wholly above the plane of a side that it lies on, so that side alone holds it.
    const auto covers = [&](const Patch& side) {
      const btVector3 offset = patch.spots[0].point - side.spots[0].point;
      return side.on_triangle &&
             (side.normal.dot(offset) < 1e-4 || side.normal.dot(patch.normal) > kSameNormal);
    };
    if (!patch.on_triangle && std::ranges::any_of(merged, covers)) continue;
    if (same == merged.end()) {
      merged.push_back(patch);
      spots.emplace_back();
    }
    for (std::size_t i = 0; i < patch.count; ++i) spots[index].push_back(patch.spots[i]);
  }
  for (std::size_t i = 0; i < merged.size(); ++i) Keep(spots[i], merged[i]);
  patches = std::move(merged);
}

}  // namespace warren::physics
