~Merge:
RemoveComponents: [Flag]
Gun: {target: mast}
Buff: [kind: fresh, kind: loud]
Children:
  - {Identifier: {name: mast}, Gun: {ammo: 1, target: ../spare}}
  - {Identifier: {name: spare}, Wheel: }
Overrides:
  - {EntityWithID: lamp, Gun: {target: ..}}
