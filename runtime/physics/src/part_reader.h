#pragma once

#include "body_spec.h"

// Turns one collider into a part.
namespace warren::physics {

/// These set the shape and the size. Only `scale.x` may be negative.
void Measure(const SphereCollider& sphere, const Vector3f& scale, Part& part);
void Measure(const BoxCollider& box, const Vector3f& scale, Part& part);
void Measure(const CapsuleCollider& capsule, const Vector3f& scale, Part& part);
void Measure(const CylinderCollider& cylinder, const Vector3f& scale, Part& part);
void Measure(const ConeCollider& cone, const Vector3f& scale, Part& part);
void Measure(const MeshCollider& mesh, const Vector3f& scale, Part& part);
void Measure(const HeightFieldCollider& field, const Vector3f& scale, Part& part);

bool HasSoundSize(const Part& part);
/// Null when there is none.
const char* ProblemWith(const Part& part);

void AddTo(Digest& digest, const Part& part);

}  // namespace warren::physics
