Health:
  points: 80
Stunned:
Lifetime:
Look:
  mesh: hull
  muzzle: turret
Children:
  - Identifier:
      name: turret
    Look:
      mesh: gun
  - Identifier:
      name: flag
