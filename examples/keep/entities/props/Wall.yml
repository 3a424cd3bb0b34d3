Inherits: warren/Scaled
RigidBody: {bDynamic: false}
BoxCollider: {vExtents: [0.5, 1.2, 0.5], vCenter: {y: 1.2}}
CollisionMasks: {uGroup: <%= Keep::Components::Group::WALLS %>}
Look: {size: [1, 2.4, 1], offset: {y: 1.2}, colour: "#6d6a70"}
