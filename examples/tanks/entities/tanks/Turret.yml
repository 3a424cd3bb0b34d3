Inherits: warren/Scaled
Turret: {turn_rate: 240, range: 13, lead: 0.6}
NetworkPrecision:
Gun:
  shell: tanks/Shell
  flash: effects/Flash
  reload_seconds: 0.9
  shell_speed: 20
  length: 1.6
Sprite:
  layer: TURRETS
  shapes:
    - {at: [0.85, 0], size: [1.2, 0.3], team: 0.2, shadow: 0.2}
    - {at: [0.85, 0], size: [1.2, 0.17], colour: [0.8, 0.84, 0.88, 1]}
    - {at: [1.42, 0], size: [0.26, 0.32], round: 0.06, colour: [0.55, 0.6, 0.66, 1]}
    - {size: [1.08, 0.94], round: 0.36, team: 0.3, shadow: 0.14}
    - {size: [0.94, 0.8], round: 0.3, team: 1.12}
    - {at: [-0.12, 0.06], size: [0.38, 0.38], round: 1, team: 0.65}
