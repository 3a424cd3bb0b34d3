Bomb:
RigidBody: {fAngularDamping: 8}
SphereCollider: {fRadius: 0.15}
CollisionMasks:
  uGroup: <%= Keep::Components::Group::THROWN %>
  uFilter: <%= Keep::Components::Group::FLOORS | Keep::Components::Group::WALLS %>
Look: {size: [0.28, 0.28, 0.28], colour: "#ff4010"}
