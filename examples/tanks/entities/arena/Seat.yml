Inherits: warren/Spatial
Seat: {model: tanks/Tank}
Sprite:
  layer: PAINT
  shapes:
    - {size: [3, 2.6], round: 0.4, team: 1, opacity: 0.08}
    - {size: [3, 2.6], round: 0.4, team: 1, opacity: 0.35, outline: 0.06}
    - {at: [0, -0.25], size: [0.9, 0.16], round: 1, turn: 45, team: 0.75}
    - {at: [0, 0.25], size: [0.9, 0.16], round: 1, turn: -45, team: 0.75}
