kind: delta
of: world
time: 2
entities:
  - path: /
    components:
      Numbers:
        flag: false
        small: -5
        large: 0
        narrow: 0
        natural: 0
        zigzag: 0
        wide: 0
        real: 2.5
        place: {x: 0, y: 0, z: 0}
        mood: SULKY
        word: root
        row: [0, 0, 0]
        cache: 0
  - path: /hero
    template: Hero
    components:
      Curse:
        - {power: 1, ~expiry: 11.5}
        - {power: 2}
      Identifier: {name: hero}
      Purse: {coins: 30}
      Stats: {hp: 20, mana: 1, title: Squire, obsolete: 0}
  - path: /hero/hound
    template: Hero
    components:
      Identifier: {name: hound}
      Pet: {owner: /hero, prey: /Rat, sound: woof}
  - path: /hero/cloak
    template: Hero
    components:
      Identifier: {name: cloak}
      Stats: {hp: 1, mana: 5, title: "", obsolete: 0}
  - path: /Rat
    template: Rat
    components:
      Bond:
        closest: {with: /hero, strength: 1}
        others: []
        named: {self: /Rat}
        luck: [7]
        age: 3
      Stats:
        hp: 2
        mana: 5
        title: ""
        obsolete: 0
        ~disabled: true
      Wound:
        - {depth: 4, ~expiry: 3.5}
  - path: /Rat/tail
    template: Rat
    components:
      Identifier: {name: tail}
events:
  - event: saga.Components.Gift
    stage: delayed
    to: [/hero]
    targets: ON_ENTITY
    due: 4.5
    value: {coins: 12}
  - event: saga.Components.Omen
    stage: delayed
    to: [/hero]
    targets: ON_CHILDREN
    due: 5.5
    value: {about: /Rat}
  - event: saga.Components.Gift
    stage: lingering
    to: everyone
    until: 7
    value: {coins: 1}
