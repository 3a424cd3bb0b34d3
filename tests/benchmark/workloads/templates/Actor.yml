# The same tree as Skeleton() in scenario/forest.cpp, which the checksums confirm.
Local:
Team:
Children:
  - Local: {position: [0.25, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
    Bone: {value: 1}
    Children:
      - Local: {position: [0.5, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
        Bone: {value: 2}
        Children:
          - Local: {position: [0.75, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
            Bone: {value: 3}
            Children:
              - Local: {position: [1, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5]}
                Bone: {value: 4}
                Children:
                  - Local: {position: [1.25, 1, 0], rotation: [0.5, -0.5, 0.5, 0.5]}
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
