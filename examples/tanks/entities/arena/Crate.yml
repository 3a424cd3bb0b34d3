Inherits: arena/Wall
Scale: {scale: {x: 2, y: 2}}
Wall:
  colour: {r: 0.66, g: 0.53, b: 0.35}
