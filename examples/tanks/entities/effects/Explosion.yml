# A scorch mark that stays a while, under a fireball that does not.
Inherits: effects/Scorch
Children:
  - Inherits: warren/Temporary
    Lifetime: {remaining: &seconds 0.8}
    Fade: {seconds: *seconds, growth: 2.4, sparks: 22, reach: 4.5}
    Sprite:
      layer: AIR
      shapes:
        - {size: [3.4, 3.4], round: 9, colour: [1, 0.35, 0.08, 0.75], blur: 2.4}
        - {size: [3.2, 3.2], round: 9, colour: [1, 0.85, 0.6, 0.5], outline: 0.04}
        - &flame {at: [0.4, -0.2], size: [1.3, 1.3], round: 9, colour: [1, 0.62, 0.15, 1], blur: 0.4}
        - {<<: *flame, at: [-0.4, -0.25], size: [1.1, 1.1]}
        - {<<: *flame, at: [-0.05, 0.4]}
        - {size: [1.2, 1.2], round: 9, colour: [1, 0.97, 0.8, 1], blur: 0.7}
