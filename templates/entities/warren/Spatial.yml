# An entity with a place in the world, which follows its parent.
TransformComponent:
MatrixComponent:
