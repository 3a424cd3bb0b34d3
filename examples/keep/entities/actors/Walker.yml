# The model gives it one entity for each bone, and the overrides give the bones their looks.
Inherits: warren/Model
Model: {name: walker.gltf}
CharacterController:
CapsuleCollider: {fRadius: 0.35, fHeight: 1.1, vCenter: {y: 0.9}}
Controls:
Legs:
Arms:
Health:
Target:
Overrides:
  - {EntityWithID: chest, Look: {size: [0.5, 0.65, 0.3]}}
  - {EntityWithID: head, Look: {size: [0.3, 0.3, 0.3], colour: "#e6b890"}}
  - {EntityWithID: arm_l, Limb: {swing: -0.6}, Look: &arm {size: [0.15, 0.6, 0.15], offset: {y: -0.3}, colour: "#bbb"}}
  - {EntityWithID: arm_r, Limb: {swing: 0.6}, Look: *arm}
  - {EntityWithID: leg_l, Limb: {swing: 0.6}, Look: &leg {size: [0.2, 0.8, 0.2], offset: {y: -0.4}, colour: "#433"}}
  - {EntityWithID: leg_r, Limb: {swing: -0.6}, Look: *leg}
