Inherits: warren/Temporary
Lifetime: {remaining: &seconds 8}
Fade: {seconds: *seconds}
Sprite:
  layer: MARKS
  shapes:
    - {size: [3.6, 3.6], round: 9, colour: [0.02, 0.02, 0.03, 0.45], blur: 2.4}
    - &scrap {at: [0.8, 0.5], size: [0.7, 0.3], turn: 30, colour: [0.09, 0.1, 0.11, 1]}
    - {<<: *scrap, at: [-0.7, -0.4], size: [0.9, 0.26], turn: -50}
    - {<<: *scrap, at: [-0.3, 0.9], size: [0.3, 0.3], turn: 10}
