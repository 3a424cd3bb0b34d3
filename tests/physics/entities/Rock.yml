MeshCollider: {szCollisionModel: island.gltf, szMeshName: Rock, bConvex: true}
RigidBody: {fDensity: 10}
