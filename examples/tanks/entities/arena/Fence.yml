Inherits: arena/Wall
Wall:
  colour: {r: 0.27, g: 0.32, b: 0.37}
