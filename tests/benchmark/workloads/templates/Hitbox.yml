Local: {position: [4, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
Collider: {value: 16}
Tint:
