- ~Merge:
  Label: {numbers: {append: [3]}}
  Shield: {strength: 9}
- ~Merge: {entityWithID: barrel}
  Speed: {value: 4}
