- ~Merge:
  Match:
