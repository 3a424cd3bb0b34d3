Identifier: {name: rooms}
Children:
  - Inherits: warren/Spatial
    Section: {content: rooms/Gatehouse}
  - Inherits: warren/Spatial
    Transform: {position: [16, 0, 0]}
    Section: {content: rooms/Hall, loaded: false}
  - Inherits: warren/Spatial
    Transform: {position: [32, 1.5, 0]}
    Section: {content: rooms/Vault, loaded: false}
  - Inherits: warren/Spatial
    Transform: {position: [48, 1.5, 0]}
    Section: {content: rooms/Crypt, loaded: false}
