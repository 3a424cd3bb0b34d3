TransformComponent: {position: [1.5, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
MatrixComponent:
Bone: {value: 6}
Tint:
