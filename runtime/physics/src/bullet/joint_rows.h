#pragma once

#include <vector>

#include "bullet/body.h"

// What a joint forbids, one direction at a time.
namespace warren::physics {

struct JointRow {
  enum class Kind : std::uint8_t { kHold, kLimit, kMotor };

  Kind kind = Kind::kHold;
  /// Its rate is the sum of these times the owner's velocity less the other's, and each one's spin.
  btVector3 linear;
  btVector3 owner_turn;
  btVector3 other_turn;
  /// How far a hold is out, the room that a limit leaves, or the rate that a motor wants.
  double value = 0;
};

/// Where one of a joint's two bodies is.
struct JointEnd {
  btTransform pose;
  btVector3 centre;
};

/// Appends as many rows for a joint wherever its bodies are, and returns its angle or distance. Of
/// the angles that fit, that is the nearest to the spec's.
double AppendRows(const JointSpec& joint, const JointEnd& owner, const JointEnd& other,
                  double seconds, std::vector<JointRow>& rows);

}  // namespace warren::physics
