Inherits: pickups/Pickup
Pickup:
  grant:
    boost: {speed: 1.3, colour: &colour [0.45, 0.93, 0.5, 1]}
Sprite:
  shapes:
    append:
      - {size: [2.6, 2.6], round: 9, colour: *colour, opacity: 0.2, blur: 1.8}
      - {size: [1.5, 1.5], round: 0.4, colour: *colour, outline: 0.1}
      - &up {at: [-0.2, -0.16], size: [0.6, 0.14], round: 1, turn: 45, colour: *colour}
      - &down {<<: *up, at: [-0.2, 0.16], turn: -45}
      - {<<: *up, at: [0.22, -0.16]}
      - {<<: *down, at: [0.22, 0.16]}
