# The root's template.
PhysicsScene: {bRepeatable: true}  # So that a loaded game goes on exactly as the saved one would.
Quest: {boss: {named: lich}}
ScriptComponent: {filename: quest.lua}
Children:
  - Inherits: Rooms
  - Inherits: actors/Hero
    Identifier: {name: red}
    LastingName: {name: red}
    Transform: {position: [-6, 0.3, 1]}
    Hero: {home: [-6, 0.3, 1]}
    Overrides: [{EntityWithID: chest, Look: {colour: "#d03a2f"}}]
  - Inherits: actors/Hero
    Identifier: {name: blue}
    LastingName: {name: blue}
    Transform: {position: [-6, 0.3, -1]}
    Hero: {home: [-6, 0.3, -1]}
    Overrides: [{EntityWithID: chest, Look: {colour: "#3572e0"}}]
