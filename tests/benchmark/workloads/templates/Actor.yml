# The same tree as Skeleton() in scenario/forest.cpp, which the checksums confirm.
TransformComponent:
MatrixComponent:
Team:
Children:
  - TransformComponent: {position: [0.25, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
    MatrixComponent:
    Bone: {value: 1}
    Children:
      - TransformComponent: {position: [0.5, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
        MatrixComponent:
        Bone: {value: 2}
        Children:
          - TransformComponent: {position: [0.75, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
            MatrixComponent:
            Bone: {value: 3}
            Children:
              - TransformComponent: {position: [1, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
                MatrixComponent:
                Bone: {value: 4}
                Children:
                  - TransformComponent: {position: [1.25, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
                    MatrixComponent:
                    Bone: {value: 5}
                    Children:
                      - Inherits: Eye
                      - Inherits: Eye
              - Inherits: Arm
              - Inherits: Arm
      - Inherits: Leg
      - Inherits: Leg
  - Inherits: Hitbox
  - Inherits: Hitbox
  - Inherits: Hitbox
  - Inherits: Hitbox
  - Inherits: Skin
  - Inherits: Skin
  - Inherits: Skin
  - Inherits: Skin
