Inherits: rooms/Room
Room: {name: hall}
MeshCollider: {szMeshName: Stairs}
Children:
  - Inherits: props/Doorway
    Identifier: {name: doorway1}
    Transform: {position: [8, 1.5, 0]}
  - Inherits: actors/Goblin
    Identifier: {name: goblin1}
    Transform: {position: [-4, 0, -4], rotation: {euler: [0, -90, 0]}}
  - Inherits: actors/Goblin
    Identifier: {name: goblin2}
    Transform: {position: [3, 1.5, 4], rotation: {euler: [0, -90, 0]}}
  - Inherits: actors/Lich
    Identifier: {name: lich1}
    Transform: {position: [5, 1.5, 0], rotation: {euler: [0, -90, 0]}}
  - Inherits: items/Bomb
    Identifier: {name: bomb1}
    Transform: {position: [-5, 0.3, 3]}
  - Inherits: props/Wall
    Identifier: {name: pillar1}
    Scale: {scale: [0.8, 1.2, 0.8]}
    Transform: {position: [4, 1.5, -3.5], rotation: {euler: [0, 45, 0]}}
