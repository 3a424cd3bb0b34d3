Inherits: warren/Spatial
Sprite:
  layer: PAINT
  shapes:
    - {size: [11, 11], round: 9, team: 1, opacity: 0.2, blur: 7}
    - {size: [5.2, 5.2], round: 9, team: 0.3}
    - {size: [5.2, 5.2], round: 9, team: 1, outline: 0.16}
    - {size: [6, 6], round: 9, team: 1, outline: 0.05, opacity: 0.5}
    - {size: [2.7, 2.7], round: 0.3, turn: 45, team: 0.7, outline: 0.08}
    - {size: [0.9, 0.9], round: 9, team: 0.15}
Children:
  - Identifier: {name: flag}
    Flag: {return_seconds: 12, fanfare: effects/Fanfare}
    SphereCollider: {fRadius: 0.9, bIsTrigger: true}
    CollisionMasks:
      uGroup: <%= Tanks::Group::TRIGGERS %>
      uFilter: <%= Tanks::Group::TANKS %>
