Inherits: pickups/Pickup
Pickup:
  grant:
    boost: {fire_rate: 1.7, colour: &colour [1, 0.8, 0.25, 1]}
Sprite:
  shapes:
    append:
      - {size: [2.6, 2.6], round: 9, colour: *colour, opacity: 0.2, blur: 1.8}
      - {size: [1.5, 1.5], round: 0.4, colour: *colour, outline: 0.1}
      - &shell {size: [0.18, 0.8], round: 1, colour: *colour}
      - {<<: *shell, at: [-0.32, 0]}
      - {<<: *shell, at: [0.32, 0]}
