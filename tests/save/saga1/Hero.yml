Identifier: {name: hero}
Stats: {hp: 20, mana: 7, title: Squire}
Purse: {coins: 3}
Children:
  - Identifier: {name: hound}
    Pet: {owner: .., sound: woof}
  - Identifier: {name: torch}
  - Identifier: {name: cloak}
    Stats: {hp: 1}
