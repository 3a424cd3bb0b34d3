Inherits: warren/Scaled
Transform: {rotation: {euler: [12.5, 33.3, -71]}}
ScaleComponent: {scale: [1.1, 0.9, 1.3]}
Spin: {axis: [0.3, 1, -0.2], rate: <%= 1 / 3.0 %>}
Prey:
Lens:
Diary: {last: 蛾 éclose}
Children:
  - Inherits: warren/Spatial
    Transform: {position: [0.7, 0.1, 1e-3], rotation: {axis: [1, 2, 3], degrees: 100}}
    Spin: {axis: [1, 0, 0], rate: 9.1}
    Children:
      - Inherits: warren/Temporary
        warren.Lifetime: {remaining: 2.25}
