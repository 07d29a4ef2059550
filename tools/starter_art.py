"""Draws the art of the game that `twinbeam new` copies, in the default palette."""

import numpy as np

from twinbeam.bundle import Background, Bundle, Region, write_bundle
from twinbeam.bundle.palette import default_palette
from twinbeam.commands.new import STARTER

# navy, pine, brown, slate, silver, cream, red, orange, yellow, green, blue, peach
INDEXES = dict(zip(".npbsvcroyglk", (0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15), strict=True))

BODY = """
.......yy.......
.......nn.......
...nnnnnnnnnn...
..ncccccccccvn..
..nccnnnnnnnnn..
..nccnnllnnlln..
..nccnnllnnlln..
..nvcnnnnnnnnn..
...nvvvvvvvvn...
....nnnnnnnn....
...nrroorrrrn...
..ncnroorrrncn..
..nnnrrrrrrnnn..
"""
LEGS = (
    "....nnnnnnnn.... ....nvn..nvn.... ....nnnn.nnnn...",
    "...nnnnnnnnnn... ..nvvn....nvvn.. ..nnn......nnn..",
)
STAR = """
.....oo.....
.....yy.....
....oyyo....
....ycyy....
oyyyycyyyyyo
.oyyccyyyyo.
..oyyyyyyo..
...yyyyyy...
..oyyyyyyo..
..yyyooyyy..
.oyyo..oyyo.
.oo......oo.
"""
# Their ids count from 1.
TILES = {
    "grass": "gggggggg gggggggg gpggggpg pbpggpbp bbbppbbb bbbbbbbb bbbbbkbb bbbbbbbb",
    "earth": "bbbbbbbb bkbbbbbb bbbbbbbb bbbbbsbb bbbbbbbb bbbbbbbb bbsbbbbb bbbbbbbb",
    "plank": "kkkkkkkb ooooooob ooooooob bbbbbbbb ...nn... ........ ........ ........",
    "flower": "........ ........ ...c.... ..cyc... ...c.... ...p.p.. .p.pp... ..pp....",
    "cloud": "cccccccc " * 8,
    "cloud's edge": "......cc ....cccc ..cccccc .ccccccc .ccccccc cccccccc cccccccc cccccccc",
    "hill": "pppppppp " * 8,
    "slope": ".......p ......pp .....ppp ....pppp ...ppppp ..pppppp .ppppppp pppppppp",
}
GRASS, EARTH, PLANK, FLOWER, CLOUD, CLOUD_EDGE, HILL, SLOPE = range(1, 9)
MIRRORED = 0x400


def pixels(text):
    return np.array([[INDEXES[letter] for letter in row] for row in text.split()], np.uint8)


def world():
    cells = np.zeros((30, 40), np.uint16)

    def mound(row, left, right, edge, middle):
        cells[row, left:right] = [edge, *[middle] * (right - left - 2), edge | MIRRORED]

    for left, right, height in ((1, 17, 5), (26, 39, 3)):
        for step in range(height):
            mound(25 - step, left + step, right - step, SLOPE, HILL)
    for row, left in ((6, 4), (4, 21), (9, 31)):
        mound(row, left, left + 7, CLOUD_EDGE, CLOUD)
        mound(row - 1, left + 2, left + 6, CLOUD_EDGE, CLOUD)
    cells[26], cells[27:], cells[25, [0, 18, 23, 39]] = GRASS, EARTH, FLOWER
    for row, left in ((21, 20), (16, 9), (16, 28), (11, 17)):
        cells[row, left : left + 7] = PLANK
    return cells


if __name__ == "__main__":
    regions = [Region(f"game/hero_{n}", pixels(BODY + legs)) for n, legs in enumerate(LEGS)]
    tiles = np.stack([np.zeros((8, 8), np.uint8), *map(pixels, TILES.values())])
    art = Bundle(
        [default_palette()],
        [*regions, Region("game/star", pixels(STAR))],
        [Background("game-field", tiles, world())],
    )
    write_bundle(art, STARTER)
