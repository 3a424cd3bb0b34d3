Gravity:
Score:
Children:
  - Inherits: Ball
    Identifier: {name: rubber}
    Ball: {bounciness: 0.9}
  - Inherits: Ball
    Identifier: {name: leather}
    Transform: {position: [2, 8, 0]}
