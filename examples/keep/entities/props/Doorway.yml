# A wall across a room, with a door in its middle.
Inherits: warren/Spatial
Children:
  - Inherits: props/Wall
    Transform: {position: {z: -3.6}}
    Scale: {scale: [0.4, 1, 4.8]}
  - Inherits: props/Wall
    Transform: {position: {z: 3.6}}
    Scale: {scale: [0.4, 1, 4.8]}
  - Identifier: {name: door}
    Transform: {position: {y: 1.15}}
    Door:
    RigidBody: {fMass: 40}
    BoxCollider: {vExtents: [0.06, 1.05, 1.1]}
    CollisionMasks:
      uGroup: <%= Keep::Components::Group::WALLS | Keep::Components::Group::USABLE %>
      uFilter: <%= ~Keep::Components::Group::WALLS & 255 %>
    RevoluteJoint:
      vAnchor: {z: -1.1}
      fMinAngleDegrees: -100
      fMaxAngleDegrees: 100
      bEnableMotor: true
      fMaxMotorTorque: 3000
    Look: {size: [0.12, 2.1, 2.2], colour: "#9a6230"}
