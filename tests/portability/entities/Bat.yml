Inherits: warren/Spatial
Hunter:
