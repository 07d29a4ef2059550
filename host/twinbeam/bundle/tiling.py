"""Makes a background of a picture that a script has painted."""

import numpy as np
from numpy.typing import NDArray

from twinbeam.bundle.model import Background


def cut_into_tiles(name: str, picture: NDArray[np.uint8]) -> Background:
    """Keeps one copy of each tile; its mirror images become flip bits."""
    blocks = picture.reshape(len(picture) // 8, 8, -1, 8).swapaxes(1, 2)
    tiles = [np.zeros((8, 8), np.uint8)]
    entries = {tiles[0].tobytes(): 0}
    cells = np.zeros(blocks.shape[:2], np.uint16)
    for place in np.ndindex(cells.shape):
        tile = blocks[place]
        if tile.tobytes() not in entries:
            for flips, image in enumerate((tile, tile[:, ::-1], tile[::-1], tile[::-1, ::-1])):
                entries.setdefault(image.tobytes(), len(tiles) | flips << 10)
            tiles.append(tile)
        cells[place] = entries[tile.tobytes()]
    tiles += [tiles[0]] * (-len(tiles) % 16)  # whole rows in the tileset's picture
    return Background(name, np.array(tiles), cells)
