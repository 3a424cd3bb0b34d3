# Only what differs from a Tank.
Inherits: tanks/Tank
Tank: {speed: 4.4, turn_rate: 130}
Health: {max: 180}
RigidBody: {fMass: 30}
SphereCollider: {fRadius: 1.25}
Overrides:
  - EntityWithID: hull
    Scale: {scale: [1.25, 1.28, 1]}
    Sprite:
      shapes:
        append:
          - {at: [0, -0.68], size: [1.3, 0.3], round: 0.08, team: 0.6}
          - {at: [0, 0.68], size: [1.3, 0.3], round: 0.08, team: 0.6}
  - EntityWithID: turret
    Scale: {scale: [1.3, 1.4, 1]}
    Turret: {turn_rate: 120, range: 15}
    Gun: {shell: tanks/HeavyShell, reload_seconds: 1.7, length: 2}
