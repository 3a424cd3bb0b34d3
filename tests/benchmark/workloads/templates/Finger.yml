TransformComponent: {position: [2.5, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
MatrixComponent:
Bone: {value: 10}
Children:
  - TransformComponent: {position: [2.75, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
    MatrixComponent:
    Bone: {value: 11}
    Tint:
