#include "client/smoother.h"

#include <algorithm>
#include <cmath>

#include "warren/placement.h"
#include "warren/portable_math.h"

namespace warren::net {
namespace {

/// The short way round. Between rotations that are near each other, its speed is all but even.
Quaternionf Blend(const Quaternionf& from, const Quaternionf& to, float share) {
  const Vector4f a = {from.x, from.y, from.z, from.w};
  const Vector4f b = {to.x, to.y, to.z, to.w};
  const Vector4f mixed = a * (1 - share) + b * (Dot(a, b) < 0 ? -share : share);
  return Normalized(Quaternionf{mixed.x, mixed.y, mixed.z, mixed.w});
}

const TransformComponent* TransformIn(const Part* part) {
  return part != nullptr && !part->values.empty() ? part->values.front().As<TransformComponent>()
                                                  : nullptr;
}

}  // namespace

Smoother::Smoother(World& world, const ServerClock& clock, float snap_distance)
    : world_(world), clock_(clock), snap_distance_(snap_distance) {
  world.SetService<NetworkSmoothing>(this);
}

Smoother::~Smoother() { world_.SetService<NetworkSmoothing>(nullptr); }

TransformComponent Smoother::Transform(Entity entity) const {
  const auto* own = world_.Get<TransformComponent>(entity);
  if (own == nullptr) return {};
  TransformComponent drawn = *own;
  const NetworkId id = mirror_ != nullptr ? mirror_->IdOf(entity) : 0;
  if (const auto offset = offsets_.find(entity); offset != offsets_.end()) {
    drawn.position += offset->second.position;
    drawn.rotation = drawn.rotation * offset->second.rotation;
    return drawn;
  }
  const auto trail = trails_.find(id);
  if (trail == trails_.end() || mirror_->IsWithheld({id, *transform_type_})) return drawn;
  const std::vector<Sample>& samples = trail->second;
  const double time = clock_.DrawnTime();
  const auto next = std::ranges::upper_bound(samples, time, {}, &Sample::time);
  if (next == samples.end()) return drawn;
  const Sample& last = next == samples.begin() ? *next : *(next - 1);
  const float share =
      &last == &*next ? 0 : static_cast<float>((time - last.time) / (next->time - last.time));
  drawn.position = last.pose.position + (next->pose.position - last.pose.position) * share;
  drawn.rotation = Blend(last.pose.rotation, next->pose.rotation, share);
  return drawn;
}

Matrix4x4 Smoother::Matrix(Entity entity) const {
  return ComposeUpwards(
      world_, entity, world_.IsEnabled<MatrixComponent>(entity),
      [this](Entity holder, const TransformComponent& /*own*/) { return Transform(holder); });
}

void Smoother::Follow(const Mirror& mirror, const StagedFrame& frame) {
  if (std::exchange(mirror_, &mirror) == nullptr) {
    transform_type_ = mirror.Types().IndexOf(TypeOf<TransformComponent>());
  }
  const auto& replicas = mirror.State().by_id;
  for (const auto& [key, part] : frame.parts) {
    const auto replica = key.second == transform_type_ ? replicas.find(key.first) : replicas.end();
    if (replica == replicas.end()) continue;
    const TransformComponent* before = TransformIn(FindPart(replica->second.parts, key.second));
    const TransformComponent* after = TransformIn(&part);
    if (before != nullptr && after != nullptr &&
        before->bInheritFromParent == after->bInheritFromParent) {
      AddSample(key.first, *before, *after, frame.stamp.time);
    } else {
      trails_.erase(key.first);
    }
  }
  // Poses under two parents cannot be mixed.
  for (const wire::Placement& placement : frame.placements) {
    const auto replica = replicas.find(placement.entity);
    if (replica == replicas.end() || replica->second.parent == placement.parent) continue;
    trails_.erase(placement.entity);
    offsets_.erase(replica->second.entity);
  }
  for (const NetworkId id : frame.removals) trails_.erase(id);
}

void Smoother::AddSample(NetworkId id, const TransformComponent& before,
                         const TransformComponent& after, double time) {
  constexpr std::size_t kMostSamples = 128;
  std::vector<Sample>& samples = trails_[id];
  const double drawn = clock_.DrawnTime();
  // One that has stood still, or waited for news, sets off from where it is being drawn.
  if (samples.empty() || samples.back().time < drawn) {
    samples.assign(1, {drawn, {before.position, before.rotation}});
  }
  while (!samples.empty() && samples.back().time >= time) samples.pop_back();
  samples.push_back({time, {after.position, after.rotation}});
  const auto next = std::ranges::upper_bound(samples, drawn, {}, &Sample::time);
  if (next != samples.begin()) samples.erase(samples.begin(), next - 1);
  if (samples.size() > kMostSamples) samples.erase(samples.end() - 2);
}

void Smoother::Correct(Entity entity, const TransformComponent& before) {
  const auto* after = world_.Get<TransformComponent>(entity);
  if (after == nullptr || Equal(*after, before)) return;
  Pose& offset = offsets_[entity];
  offset.position += before.position - after->position;
  offset.rotation = Normalized(Inverse(after->rotation) * before.rotation * offset.rotation);
  if (!(Length(offset.position) <= snap_distance_) || !std::isfinite(offset.rotation.w)) {
    offsets_.erase(entity);
  }
}

void Smoother::Advance(float seconds) {
  // A correction loses about two thirds in this time.
  constexpr float kFadeSeconds = 0.1F;
  constexpr float kUnseen = 1e-4F;
  const auto kept = static_cast<float>(portable::Exp(-seconds / kFadeSeconds));
  for (auto entry = offsets_.begin(); entry != offsets_.end();) {
    Pose& offset = entry->second;
    offset.position *= kept;
    const Quaternionf& turn = offset.rotation = Blend({}, offset.rotation, kept);
    const bool gone =
        Length(offset.position) < kUnseen && Length(Vector3f{turn.x, turn.y, turn.z}) < kUnseen;
    entry = gone ? offsets_.erase(entry) : std::next(entry);
  }
}

}  // namespace warren::net
