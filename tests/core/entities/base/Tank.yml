Identifier: {name: tank}
Probe: {id: 1}
Health: {points: 80}
Target: {entity: turret/barrel}
Label: {text: a label that is too long to be stored inside a string, numbers: [1, 2]}
InitializerEvents:
  - Ping: {value: 1}
Children:
  - Identifier: {name: turret}
    Probe: {id: 2}
    Engine:
    Burning: {heat: 3}
    Buff: [{power: 1}, {power: 2}]
    Children:
      - Identifier: {name: barrel}
        Probe: {id: 3}
        InitializerEvents:
          - Touch: {other: ../..}
