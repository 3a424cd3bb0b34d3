TransformComponent:
MatrixComponent:
RigidBody:
  bDynamic: true
  bEnableCCD: true
  fDensity: 0.25
  bDisableGravity: true
  fLinearDamping: 3.0
  fAngularDamping: 5.0
SphereCollider:
  vCenter: {x: 0.0, y: 0.0, z: 0.0}
  fRadius: 2.0
  material:
    fDynamicFriction: 0.0
    fStaticFriction: 0.0
    fBounciness: 1.0
    eRestitutionCombineMode: <%= Usg::CombineMode::MAX %>
    eFrictionCombineMode:  <%= Usg::CombineMode::MIN %>
