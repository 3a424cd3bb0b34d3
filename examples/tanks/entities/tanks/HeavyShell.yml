Inherits: tanks/Shell
Shell: {damage: 40}
Scale: {scale: [1.5, 1.5, 1.5]}
RigidBody: {fMass: 2}
