LootTable:
  drops:
    - {item: items/Coin, chance: 0.8}
    - {item: items/Bomb, chance: 0.3}
