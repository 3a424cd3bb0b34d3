Children:
  - Identifier: {name: throne}
    LastingName: {name: lich}
    Aim: {who: {named: mayor}}
