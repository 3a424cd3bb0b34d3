Cargo:
  spare: 7
  counts: [1, 2]
  scores: {ann: 1, bob: 2}
  passenger: cat
Boost: [factor: 3]
Sound: {file: creak}
Children:
  - Identifier: {name: lid}
