#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "warren/math_types.h"
#include "warren/world.h"

namespace warren::physics {

/// The module's diagnostics. docs/errors/physics.md explains each.
struct Code {
  static constexpr std::string_view kBadCollider = "W0610";
  static constexpr std::string_view kBadBody = "W0611";
  static constexpr std::string_view kBadPlace = "W0612";
  static constexpr std::string_view kBadMotion = "W0613";
  static constexpr std::string_view kBadScene = "W0614";
  static constexpr std::string_view kBadMesh = "W0615";
  static constexpr std::string_view kBadJoint = "W0616";
  static constexpr std::string_view kBadCharacter = "W0617";
  static constexpr std::string_view kBadQuery = "W0618";
};

/// False for what is not a number.
inline bool Within(float value, float low, float high) { return value >= low && value <= high; }
inline bool Within(const Vector3f& v, float limit) {
  return Within(v.x, -limit, limit) && Within(v.y, -limit, limit) && Within(v.z, -limit, limit);
}

/// Names an entity in a message.
std::string Describe(const World& world, Entity entity);

/// Reports each fault once, for however many updates in a row it is found.
class Faults {
 public:
  explicit Faults(const World& world) : world_(world) {}

  /// The message is "the <component> of <entity> <problem>".
  void Report(std::string_view code, Entity entity, std::string_view component,
              std::string_view problem);
  /// Tells the world of the new faults. They wait for this, since its handler may throw.
  void EndUpdate();

 private:
  using Found = std::set<std::pair<std::uint64_t, std::string_view>>;

  const World& world_;
  Found before_;
  Found now_;
  std::vector<Diagnostic> untold_;
};

}  // namespace warren::physics
