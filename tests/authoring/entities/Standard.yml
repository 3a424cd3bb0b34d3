- ~Merge:
  Health: {max: 7}
- ~Merge:
    entityWithID: hand
  Flag:
  TransformComponent:
