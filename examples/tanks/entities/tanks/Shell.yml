Inherits: warren/Temporary
Identifier: {name: shell}
Lifetime: {remaining: 0.9}
Shell: {damage: 20, burst: effects/Burst}
Transform: {bInheritFromParent: false}
NetworkPrecision:
RigidBody:
  fMass: 0.5
  bDisableGravity: true
  bEnableCCD: true
  lockPosition: {z: true}
  lockRotation: {x: true, y: true, z: true}
SphereCollider: {fRadius: 0.18}
CollisionMasks:
  uGroup: <%= Tanks::Group::SHELLS %>
  uFilter: <%= Tanks::Group::WALLS | Tanks::Group::TANKS %>
Sprite:
  layer: AIR
  shapes:
    - {at: [-0.6, 0], size: [2.2, 0.55], round: 1, team: 1.1, opacity: 0.7, blur: 0.5}
    - {at: [-0.1, 0], size: [0.65, 0.22], round: 1, colour: [1, 0.97, 0.85, 1]}
