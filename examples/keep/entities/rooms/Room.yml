MeshCollider: {szCollisionModel: floors.gltf, szMeshName: Flat}
CollisionMasks: {uGroup: <%= Keep::Components::Group::FLOORS %>}
Look: {colour: "#8a8378"}
Children:
  - Inherits: props/Wall
    Identifier: {name: north}
    Transform: {position: [0, 0, -6]}
    Scale: {scale: [16, 1.5, 0.4]}
  - Inherits: props/Wall
    Identifier: {name: south}
    Transform: {position: [0, 0, 6]}
    Scale: {scale: [16, 1.5, 0.4]}
    Look: {size: [1, 0.3, 1], offset: {y: 0.15}}  # The camera looks over it.
