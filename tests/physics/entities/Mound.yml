MeshCollider: {szCollisionModel: island.gltf, szMeshName: Mound}
