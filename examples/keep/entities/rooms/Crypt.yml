Inherits: rooms/Room
Room: {name: crypt}
Children:
  - Inherits: props/Wall
    Identifier: {name: wall1}
    Scale: {scale: [0.4, 1, 12]}
    Transform: {position: [8, 0, 0]}
  - Inherits: props/Chest
    Identifier: {name: chest1}
    Transform: {position: [6.5, 0, 0], rotation: {euler: [0, 90, 0]}}
  - Inherits: actors/Goblin
    Identifier: {name: goblin1}
    Transform: {position: [1, 0, 4], rotation: {euler: [0, -90, 0]}}
  - Inherits: actors/Goblin
    Identifier: {name: goblin2}
    Transform: {position: [1, 0, -4], rotation: {euler: [0, -90, 0]}}
  - Inherits: actors/Goblin
    Identifier: {name: goblin3}
    Transform: {position: [5, 0, 3], rotation: {euler: [0, -90, 0]}}
  - Inherits: props/Wall
    Identifier: {name: pillar1}
    Scale: {scale: [0.8, 1.2, 0.8]}
    Transform: {position: [-3, 0, -3], rotation: {euler: [0, 45, 0]}}
  - Inherits: props/Wall
    Identifier: {name: pillar2}
    Scale: {scale: [0.8, 1.2, 0.8]}
    Transform: {position: [3, 0, -3], rotation: {euler: [0, 45, 0]}}
