Inherits: warren/Temporary
Lifetime: {remaining: &seconds 1.2}
Fade: {seconds: *seconds, growth: 4, sparks: 40, reach: 9}
Sprite:
  layer: AIR
  shapes:
    - {size: [4, 4], round: 9, colour: [1, 0.9, 0.5, 1], outline: 0.08}
    - {size: [3, 3], round: 9, colour: [1, 0.9, 0.5, 0.3], blur: 2}
