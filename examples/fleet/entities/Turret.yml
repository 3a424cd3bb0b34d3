Transform:
Matrix:
Turret:
Children:
  - Identifier: {name: barrel}
    Transform: {position: [0, 0, 2]}
    Matrix:
    Gun:
