# It faces along x.
Inherits: warren/Scaled
Sprite:
  layer: HULLS
  shapes:
    - {size: [1.9, 1.6], round: 0.3, opacity: 0, shadow: 0.25}
    - &track {at: [0, -0.64], size: [2.1, 0.46], round: 0.16, colour: [0.06, 0.07, 0.09, 1]}
    - {<<: *track, at: [0, 0.64]}
    - &link {at: [-0.8, 0], size: [0.1, 1.62], colour: [0.3, 0.33, 0.37, 1]}
    - {<<: *link, at: [-0.48, 0]}
    - {<<: *link, at: [-0.16, 0]}
    - {<<: *link, at: [0.16, 0]}
    - {<<: *link, at: [0.48, 0]}
    - {<<: *link, at: [0.8, 0]}
    - {size: [1.9, 1.16], round: 0.22, team: 0.5}
    - {at: [-0.04, 0], size: [1.62, 0.96], round: 0.16, team: 0.8}
    - {at: [-0.72, 0], size: [0.16, 0.66], round: 0.04, team: 0.3}
    - &lamp {at: [0.86, -0.36], size: [0.14, 0.2], round: 0.05, colour: [1, 0.95, 0.7, 1]}
    - {<<: *lamp, at: [0.86, 0.36]}
