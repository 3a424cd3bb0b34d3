Inherits: rooms/Room
Room: {name: gatehouse}
Children:
  - Inherits: props/Wall
    Identifier: {name: wall1}
    Scale: {scale: [0.4, 1, 12]}
    Transform: {position: [-8, 0, 0]}
  - Inherits: props/Doorway
    Identifier: {name: doorway1}
    Transform: {position: [8, 0, 0]}
  - Inherits: props/Chest
    Identifier: {name: chest1}
    Transform: {position: [-2, 0, -4.5]}
  - Inherits: items/Coin
    Identifier: {name: coin1}
    Transform: {position: [0, 0.3, 2.5]}
  - Inherits: actors/Goblin
    Identifier: {name: goblin1}
    Transform: {position: [5, 0, -3], rotation: {euler: [0, -90, 0]}}
  - Inherits: props/Wall
    Identifier: {name: pillar1}
    Scale: {scale: [0.8, 1.2, 0.8]}
    Transform: {position: [2, 0, -3], rotation: {euler: [0, 45, 0]}}
