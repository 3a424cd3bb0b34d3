LootTable:
  drops:
    - {item: items/Sword}
    - {item: items/Bomb}
    - {item: items/Coin}
    - {item: items/Coin, chance: 0.5}
