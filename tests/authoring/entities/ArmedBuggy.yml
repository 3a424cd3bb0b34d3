Inherits: Buggy
Overrides:
  - EntityWithID: mast  # Inherited from the buggy
    Wheel:
    GunComponent:
      rate: 8.0
