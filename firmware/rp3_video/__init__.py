"""The video chip: tiles from its flash, blended with the game chip's sprite lines."""
