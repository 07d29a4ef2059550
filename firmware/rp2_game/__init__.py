"""The game chip: the bundle, the pool, the display list and the sprite lines."""
