# A spatial entity that also scales itself and its descendants.
Inherits: warren/Spatial
ScaleComponent:
