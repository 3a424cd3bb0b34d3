# A spatial entity that is destroyed after Lifetime's fRemaining seconds: a spark, a shell.
Inherits: warren/Spatial
Lifetime:
