TransformComponent: {position: [4.25, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
MatrixComponent:
Mesh: {value: 17}
Tint:
