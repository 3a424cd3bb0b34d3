# Both halves are one template. The blue one is turned through half a circle.
Identifier: {name: arena}
Arena:
  size: [62, 31]
  ground: {r: 0.205, g: 0.255, b: 0.28}
  effects: effects
Children:
  - Inherits: arena/Half
    Identifier: {name: red}
    Team: {side: RED, colour: {r: 0.96, g: 0.36, b: 0.3}}
  - Inherits: arena/Half
    Identifier: {name: blue}
    Team: {side: BLUE, colour: {r: 0.27, g: 0.64, b: 0.98}}
    Transform: {rotation: [0, 0, 1, 0]}
  - Inherits: arena/Wall
    Identifier: {name: keep}
    Scale: {scale: {x: 3, y: 3}}
  - Identifier: {name: effects}
