# A spatial entity to draw. Set ModelComponent's name; a glTF model's joints become descendants.
Inherits: warren/Spatial
ModelComponent:
