TransformComponent: {position: [3, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
MatrixComponent:
Bone: {value: 12}
Children:
  - TransformComponent: {position: [3.25, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
    MatrixComponent:
    Bone: {value: 13}
    Children:
      - TransformComponent: {position: [3.5, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
        MatrixComponent:
        Bone: {value: 14}
        Children:
          - TransformComponent: {position: [3.75, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
            MatrixComponent:
            Bone: {value: 15}
            Tint:
