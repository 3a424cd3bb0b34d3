Inherits: warren/Spatial
Health:
  points: 300
  immune: [GAS]
Hull:
  speed: 4
  team: RED
  paint: [0.8, 0.3, 0.2, 1]
  gun: turret
Children:
  - Identifier: {name: turret}
    Gun: {shell: Crate, owner: ..}
    Health:
    Children:
      - Identifier: {name: barrel}
        Health: {points: 5}
