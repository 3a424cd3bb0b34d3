# A slower ship, with a second turret and a quicker gun in the first.
Inherits: Ship
Engine: {top_speed: 4}
Magazine: {shells: 40}
Children:
  - Inherits: Turret
    Identifier: {name: aft}
    Transform: {position: [0, 1, -3]}
    Turret: {degrees_per_second: -45}
Overrides:
  - EntityWithID: fore/barrel
    Gun: {reload_seconds: 0.5}
