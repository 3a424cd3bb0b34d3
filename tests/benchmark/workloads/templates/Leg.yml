Local: {position: [3, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
Bone: {value: 12}
Children:
  - Local: {position: [3.25, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
    Bone: {value: 13}
    Children:
      - Local: {position: [3.5, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
        Bone: {value: 14}
        Children:
          - Local: {position: [3.75, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
            Bone: {value: 15}
            Tint:
