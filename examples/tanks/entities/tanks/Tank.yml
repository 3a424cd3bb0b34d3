# Edit this while the game runs, and every tank follows.
Identifier: {name: tank}
Tank:
  speed: 6.5
  turn_rate: 200
  tracks: effects/Tracks
Health: {max: 100, explosion: effects/Explosion}
Controls:
Motion:
NetworkPrecision:
Bot:
Transform: {bInheritFromParent: false}
RigidBody:
  fMass: 10
  bDisableGravity: true
  bDisableSleep: true
  lockPosition: {z: true}
  lockRotation: {x: true, y: true}
SphereCollider:
  fRadius: 1
  material: {fDynamicFriction: 0, fStaticFriction: 0}
CollisionMasks:
  uGroup: <%= Tanks::Group::TANKS %>
InitializerEvents:
  # A new tank is safe for a moment.
  - Grant: {seconds: 1.5, boost: {shield: 1000, colour: [1, 1, 1, 1]}}
Children:
  - Inherits: tanks/Hull
    Identifier: {name: hull}
  - Inherits: tanks/Turret
    Identifier: {name: turret}
