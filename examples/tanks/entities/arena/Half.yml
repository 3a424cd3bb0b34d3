# One team and its half of the field, as seen for the team on the left.
Inherits: warren/Spatial
Team: {base: base, base_radius: 2.6}
Overrides:
  - EntityWithID: base/flag
    Flag: {team: ../..}
Children:
  - Inherits: arena/Base
    Identifier: {name: base}
    Transform: {position: {x: -25}}

  # The first seat of each team is the first that a player gets.
  - {Inherits: arena/Seat, Identifier: {name: alpha}, Transform: {position: {x: -27.5, y: -12}}}
  - {Inherits: arena/Seat, Identifier: {name: bravo}, Transform: {position: {x: -27.5, y: 12}}}
  - {Inherits: arena/Seat, Identifier: {name: delta}, Transform: {position: {x: -27.5, y: -8.8}}}
  - Inherits: arena/Seat
    Identifier: {name: echo}
    Transform: {position: {x: -27.5, y: 8.8}}
    Seat: {model: tanks/HeavyTank, role: GUARD}

  - Identifier: {name: walls}
    Children:
      - {Inherits: arena/Fence, Transform: {position: {y: -15.5}}, Scale: {scale: {x: 63, y: 1}}}
      - {Inherits: arena/Fence, Transform: {position: {x: -31}}, Scale: {scale: {x: 1, y: 30.4}}}
      - {Inherits: arena/Wall, Transform: {position: {x: -19}}, Scale: {scale: {x: 1.4, y: 7}}}
      - {Inherits: arena/Wall, Transform: {position: {x: -19, y: -9.5}}, Scale: {scale: {x: 6, y: 1.4}}}
      - {Inherits: arena/Wall, Transform: {position: {x: -19, y: 9.5}}, Scale: {scale: {x: 6, y: 1.4}}}
      - {Inherits: arena/Wall, Transform: {position: {x: -10.5, y: -5}}, Scale: {scale: {x: 1.4, y: 7}}}
      - {Inherits: arena/Wall, Transform: {position: {x: -8.5, y: 5}}, Scale: {scale: {x: 7, y: 1.4}}}
      - {Inherits: arena/Wall, Transform: {position: {x: -1.5, y: -9.5}}, Scale: {scale: {x: 8, y: 1.4}}}
      - {Inherits: arena/Crate, Transform: {position: {x: -10, y: 10}}}

  - Identifier: {name: pads}
    Children:
      - {Inherits: arena/Pad, Transform: {position: {x: -14.5, y: 0.5}}, Pad: {model: pickups/Speed}}
      - {Inherits: arena/Pad, Transform: {position: {x: -1.5, y: -12.6}}, Pad: {model: pickups/Shield}}
      - {Inherits: arena/Pad, Transform: {position: {x: -5.5, y: -4.5}}, Pad: {model: pickups/RapidFire}}

  - Identifier: {name: posts}
    Children:
      - {Inherits: arena/Post, Transform: {position: {x: 4, y: -12.6}}}
      - {Inherits: arena/Post, Transform: {position: {x: 0, y: -5}}}
      - {Inherits: arena/Post, Transform: {position: {x: 0, y: 5}}}
      - {Inherits: arena/Post, Transform: {position: {x: 4, y: 12.6}}}
      - {Inherits: arena/Post, Transform: {position: {x: -14.5, y: -6}}, Post: {role: GUARD}}
      - {Inherits: arena/Post, Transform: {position: {x: -15, y: 6}}, Post: {role: GUARD}}
      - {Inherits: arena/Post, Transform: {position: {x: -6, y: 0}}, Post: {role: GUARD}}
