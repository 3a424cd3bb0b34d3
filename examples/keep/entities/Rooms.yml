Identifier: {name: rooms}
Children:
  - Inherits: warren/Spatial
    Identifier: {name: gatehouse}
    Section: {content: rooms/Gatehouse}
  - Inherits: warren/Spatial
    Identifier: {name: hall}
    Transform: {position: [16, 0, 0]}
    Section: {content: rooms/Hall, loaded: false}
  - Inherits: warren/Spatial
    Identifier: {name: vault}
    Transform: {position: [32, 1.5, 0]}
    Section: {content: rooms/Vault, loaded: false}
  - Inherits: warren/Spatial
    Identifier: {name: crypt}
    Transform: {position: [48, 1.5, 0]}
    Section: {content: rooms/Crypt, loaded: false}
