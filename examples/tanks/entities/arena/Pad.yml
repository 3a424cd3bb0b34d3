Inherits: warren/Spatial
Pad: {model: pickups/Speed}
Sprite:
  layer: PAINT
  shapes:
    - {size: [2, 2], round: 9, colour: [0, 0, 0, 0.22]}
    - {size: [2, 2], round: 9, opacity: 0.16, outline: 0.06}
