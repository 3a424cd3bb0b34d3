Inherits: pickups/Pickup
Pickup:
  grant:
    boost: {shield: 12, colour: &colour [0.76, 0.6, 1, 1]}
Sprite:
  shapes:
    append:
      - {size: [2.6, 2.6], round: 9, colour: *colour, opacity: 0.2, blur: 1.8}
      - {size: [1.5, 1.5], round: 0.4, colour: *colour, outline: 0.1}
      - {size: [0.85, 0.85], round: 1, colour: *colour, outline: 0.12}
      - {size: [0.35, 0.35], round: 1, colour: *colour}
