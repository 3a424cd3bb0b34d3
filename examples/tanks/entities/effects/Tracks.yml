Inherits: warren/Temporary
Lifetime: {remaining: &seconds 3.5}
Fade: {seconds: *seconds}
Sprite:
  layer: MARKS
  shapes:
    - &mark {at: [0, -0.64], size: [0.3, 0.4], colour: [0, 0, 0, 0.3]}
    - {<<: *mark, at: [0, 0.64]}
