Identifier: {name: hero}
Stats: {hp: 25, magic: 9, title: Knight, speed: 8}
Wallet: {coins: 3}
Armour: {rating: 6}
Children:
  - Identifier: {name: hound}
  - Identifier: {name: sword}
    Bond: {closest: {with: ..}}
  - Identifier: {name: torch}
