TransformComponent: {position: [1.75, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
MatrixComponent:
Bone: {value: 7}
Children:
  - TransformComponent: {position: [2, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
    MatrixComponent:
    Bone: {value: 8}
    Children:
      - TransformComponent: {position: [2.25, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
        MatrixComponent:
        Bone: {value: 9}
        Children:
          - Inherits: Finger
          - Inherits: Finger
          - Inherits: Finger
          - Inherits: Finger
          - Inherits: Finger
