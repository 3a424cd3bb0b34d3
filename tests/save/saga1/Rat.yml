Stats: {hp: 2}
Children:
  - Identifier: {name: tail}
