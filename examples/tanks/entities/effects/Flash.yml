Inherits: warren/Temporary
Lifetime: {remaining: &seconds 0.14}
Fade: {seconds: *seconds, growth: 1.4}
Sprite:
  layer: AIR
  shapes:
    - {size: [2, 2], round: 9, colour: [1, 0.7, 0.25, 0.6], blur: 1.9}
    - {at: [0.3, 0], size: [1.1, 0.45], round: 1, colour: [1, 0.95, 0.7, 1], blur: 0.2}
