#pragma once

#include "body_spec.h"
#include "engine.h"

// Reads and writes the four kinds of joint.
namespace warren::physics {

/// These set the kind, the axis, the limits and the motor.
void Measure(const FixedJoint& joint, JointSpec& spec);
void Measure(const RevoluteJoint& joint, JointSpec& spec);
void Measure(const PrismaticJoint& joint, JointSpec& spec);
void Measure(const BallJoint& joint, JointSpec& spec);

/// Null when there is none.
const char* ProblemWith(const JointSpec& joint);
void AddTo(Digest& digest, const JointSpec& joint);

const TypeInfo& TypeOfJoint(JointKind kind);
/// Records in the component how `body` lies now. `other` is null for the world.
void TakeRest(World& world, const JointSpec& joint, const BodySpec& body, const BodySpec* other);
/// Writes its angle or distance; or removes it, and sends the event.
void StoreJoint(World& world, const JointNews& news);

}  // namespace warren::physics
