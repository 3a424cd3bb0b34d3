#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "client/mirror.h"
#include "client/server_clock.h"
#include "warren/network_smoothing.h"

namespace warren::net {

/// Remembers where replicas have been, and by how much predictions were corrected.
class Smoother final : public NetworkSmoothing {
 public:
  Smoother(World& world, const ServerClock& clock, float snap_distance);
  ~Smoother();

  TransformComponent Transform(Entity entity) const override;
  Matrix4x4 Matrix(Entity entity) const override;

  /// Call it before the mirror applies the frame. It uses the mirror until `Detach`.
  void Follow(const Mirror& mirror, const StagedFrame& frame);
  void Detach() {
    Clear();
    mirror_ = nullptr;
  }
  /// Forgets where every replica has been.
  void Clear() { trails_.clear(); }
  /// A correction has changed the entity's transform from `before`.
  void Correct(Entity entity, const TransformComponent& before);
  /// Lets the corrections fade.
  void Advance(float seconds);

 private:
  struct Pose {
    Vector3f position = {};
    Quaternionf rotation = {};
  };
  struct Sample {
    double time;
    Pose pose;
  };

  void AddSample(NetworkId id, const TransformComponent& before, const TransformComponent& after,
                 double time);

  World& world_;
  const ServerClock& clock_;
  float snap_distance_;
  const Mirror* mirror_ = nullptr;
  std::optional<TypeIndex> transform_type_;
  /// Oldest first. Only the first may be before the drawn time.
  std::unordered_map<NetworkId, std::vector<Sample>> trails_;
  /// What is added to predicted transforms.
  std::unordered_map<Entity, Pose> offsets_;
};

}  // namespace warren::net
