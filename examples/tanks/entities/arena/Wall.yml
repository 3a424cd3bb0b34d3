# Give it a size with Scale.
Inherits: warren/Scaled
Scale: {scale: {z: 20}}
Wall:
  colour: {r: 0.54, g: 0.6, b: 0.65}
BoxCollider:
  material: {fDynamicFriction: 0, fStaticFriction: 0}
CollisionMasks:
  uGroup: <%= Tanks::Group::WALLS %>
