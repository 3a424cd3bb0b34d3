Inherits: rooms/Room
Room: {name: vault}
Children:
  - Inherits: props/Doorway
    Identifier: {name: doorway1}
    Transform: {position: [8, 0, 0]}
  - Inherits: props/Chest
    Identifier: {name: chest1}
    Transform: {position: [-3, 0, -4.8]}
  - Inherits: props/Chest
    Identifier: {name: chest2}
    Transform: {position: [5, 0, 4.5], rotation: {euler: [0, 180, 0]}}
  - Inherits: actors/Goblin
    Identifier: {name: goblin1}
    Transform: {position: [-1, 0, 3.5], rotation: {euler: [0, -90, 0]}}
  - Inherits: actors/Goblin
    Identifier: {name: goblin2}
    Transform: {position: [2, 0, -4], rotation: {euler: [0, -90, 0]}}
  - Inherits: actors/Goblin
    Identifier: {name: goblin3}
    Transform: {position: [5, 0, -2], rotation: {euler: [0, -90, 0]}}
  - Inherits: props/Wall
    Identifier: {name: pillar1}
    Scale: {scale: [0.8, 1.2, 0.8]}
    Transform: {position: [0, 0, -2.5], rotation: {euler: [0, 45, 0]}}
  - Inherits: props/Wall
    Identifier: {name: pillar2}
    Scale: {scale: [0.8, 1.2, 0.8]}
    Transform: {position: [3, 0, 2.5], rotation: {euler: [0, 45, 0]}}
