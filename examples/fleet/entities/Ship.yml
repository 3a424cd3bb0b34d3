Transform:
Matrix:
Engine:
Magazine:
Children:
  - Identifier: {name: camera}
    Transform: {position: [0, 5, -10]}
    Matrix:
    Camera:
  - Inherits: Turret
    Identifier: {name: fore}
    Transform: {position: [0, 1, 3]}
