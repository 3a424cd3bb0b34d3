Chest:
Loot: {table: loot/Chest}
BoxCollider: {vExtents: [0.5, 0.35, 0.35], vCenter: {y: 0.35}}
CollisionMasks: {uGroup: <%= Keep::Components::Group::LOOT | Keep::Components::Group::USABLE %>}
Look: {size: [1, 0.7, 0.7], offset: {y: 0.35}, colour: "#c98f2a"}
