Inherits: warren/Temporary
Lifetime: {remaining: &seconds 0.35}
Fade: {seconds: *seconds, growth: 2, sparks: 7, reach: 1.4}
Sprite:
  layer: AIR
  shapes:
    - {size: [1.2, 1.2], round: 9, colour: [1, 0.55, 0.15, 0.9], blur: 0.9}
    - {size: [0.5, 0.5], round: 9, colour: [1, 0.96, 0.8, 1], blur: 0.3}
