Inherits: Tank
Identifier: {name: hero}
Hull:
  speed: 6
