Item: {kind: COIN, count: 5, weight: 0.1}
SphereCollider: {fRadius: 0.6, bIsTrigger: true}
CollisionMasks:
  uGroup: <%= Keep::Components::Group::LOOT %>
  uFilter: <%= Keep::Components::Group::HEROES %>
Look: {size: [0.22, 0.22, 0.22], colour: "#ffd700"}
