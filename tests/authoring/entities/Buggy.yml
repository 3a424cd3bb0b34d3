TransformComponent:
MatrixComponent:
Flag:
Health:
  max: 250
  immortal: true
Body:
  extents: {x: 2.0, y: 1.0, z: 4.0}
  surface:
    grip: 0.75 # Sand tyres
    blend:  <%= Garage::Blend::MAX %>
ModelComponent:
  name: cars/buggy.vmdf
  bDynamic: false
Gun: {target: mast/lamp}
Children:   # Things bolted on
  - Identifier:
      name: "mast"  # Holds the lamp
    TransformComponent:
      position: {x: 0, y: 3.0, z: -1.0}
    MatrixComponent:
    Gun: {rate: 4, ammo: 40}
    InitializerEvents:
      - Honk:
          volume: 6.0
          at: ..
    Children:
      - Identifier: {name: lamp}
