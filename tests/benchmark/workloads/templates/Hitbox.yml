TransformComponent: {position: [4, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
MatrixComponent:
Collider: {value: 16}
Tint:
