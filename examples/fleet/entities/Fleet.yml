Identifier: {name: fleet}
Orders: {throttle: 0.5}
Children:
  - Inherits: Ship
    Identifier: {name: scout}
    Transform: {position: [-20, 0, 10]}
  - Inherits: Cruiser
    Identifier: {name: flagship}
    Transform: {position: [20, 0, 0]}
