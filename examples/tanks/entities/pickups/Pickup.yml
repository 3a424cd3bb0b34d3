# What all pickups share. Each appends its symbol to the sprite.
Identifier: {name: pickup}
Pickup:
  grant: {seconds: 12}
SphereCollider: {fRadius: 0.8, bIsTrigger: true}
CollisionMasks:
  uGroup: <%= Tanks::Group::TRIGGERS %>
  uFilter: <%= Tanks::Group::TANKS %>
Sprite:
  layer: ITEMS
  upright: true
  shapes:
    - {size: [1.5, 1.5], round: 0.4, colour: [0.07, 0.09, 0.11, 1], shadow: 0.2}
