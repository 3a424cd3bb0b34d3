Inherits: warren/Spatial
Post: {role: RAIDER}
