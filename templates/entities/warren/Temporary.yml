# A spatial entity that is destroyed after Lifetime's remaining seconds: a spark, a shell.
Inherits: warren/Spatial
warren.Lifetime:
