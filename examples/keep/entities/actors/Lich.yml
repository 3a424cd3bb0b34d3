Inherits: actors/Goblin
LastingName: {name: lich}
Coward:
Scale: {scale: [1.15, 1.15, 1.15]}
Legs: {speed: 4.5}
Arms: {damage: 14}
Health: {most: 600}
Loot: {table: loot/Chest}
Overrides:
  - {EntityWithID: chest, Look: {colour: "#6a2c9c"}}
  - {EntityWithID: head, Look: {colour: "#f0f0e0"}}
