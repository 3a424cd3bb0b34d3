Inherits: actors/Walker
Foe:
Scale: {scale: [0.8, 0.8, 0.8]}
Legs: {speed: 2.5}
Arms: {damage: 7, seconds: 0.9}
Health: {most: 40}
Target: {among: HEROES}
Loot: {table: loot/Goblin}
CollisionMasks: {uGroup: <%= Keep::Components::Group::FOES %>}
Overrides:
  - {EntityWithID: chest, Look: {colour: "#4d6b28"}}
  - {EntityWithID: head, Look: {colour: "#7fb23c"}}
