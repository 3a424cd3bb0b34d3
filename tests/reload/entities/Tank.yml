Inherits: Vehicle
Gun: {target: turret}
Children:
  - Identifier: {name: turret}
    Mover: {turn: 3}
