"""Writes the bundle files of Craters: `python bundles/craters/art/make.py`."""

from pathlib import Path

import numpy as np

from twinbeam.bundle import Background, Bundle, Palette, Region, write_bundle

# Each ramp: its first index, its length, and the colours that it runs through.
RAMPS = {
    "sky": (1, 60, "080820 282058 884878 f0a070"),
    "soil": (64, 8, "281820 784838 c89058"),
    "moss": (72, 2, "388058 88d070"),
    "fire": (80, 6, "581820 d84020 f8b030 fff8d0"),
    "metal": (88, 4, "283048 8898b8 f0f8ff"),
    "glass": (92, 2, "30a8d8 c0f8ff"),
    "ridge": (96, 2, "483060 684070"),
    "radar": (100, 2, "082018 30a060"),
    "ink": (191, 1, "ffffff ffffff"),
}
INKS = {".": 0, "a": 88, "b": 89, "c": 90, "d": 91, "g": 92, "h": 93, "r": 82, "y": 84}
SAUCER = """
    .......gggg.......
    ......ghhggg......
    .....gghggggg.....
    ..cddddddddddccb..
    ccccccccccccccbbbb
    b1bb2bb1bb2bb1bb2a
    ..aaaaaaaaaaaaaa..
    ......aa..aa......
"""
BOMB = "c.c.c .bbb. .dcb. cdcbb rrrrr .cbb. ..b.."


def drawing(text):
    return np.array([[INKS[ink] for ink in row] for row in text.split()], np.uint8)


def palette():
    rgb = np.zeros((256, 3), np.uint8)
    for first, length, colours in RAMPS.values():
        stops = np.array([list(bytes.fromhex(colour)) for colour in colours.split()])
        for channel in range(3):
            rgb[first : first + length, channel] = np.interp(
                np.linspace(0, 1, length), np.linspace(0, 1, len(stops)), stops[:, channel]
            )
    return Palette("game", "game", rgb)


def ridges():
    y, x = np.indices((240, 512))
    picture = np.zeros(y.shape, np.uint8)
    for index, period, top in [(97, 256, 128), (96, 128, 160)]:
        picture[y >= top + abs((x + 40) % period - period // 2) // 2] = index
    picture[(y < 96) & (np.random.default_rng(0).random(y.shape) < 0.0012)] = 90
    blocks = picture.reshape(30, 8, 64, 8).swapaxes(1, 2).reshape(-1, 8, 8)
    tiles, cells = np.unique(np.vstack([np.zeros((1, 8, 8), np.uint8), blocks]), axis=0, return_inverse=True)
    return Background("game-ridges", tiles, cells[1:].reshape(30, 64).astype(np.uint16))


sprites = {"bomb": drawing(BOMB)}
for frame, (one, two) in enumerate(["ry", "yr"]):
    sprites[f"saucer_{frame}"] = drawing(SAUCER.replace("1", one).replace("2", two))
regions = [Region(f"game/{name}", pixels) for name, pixels in sprites.items()]
write_bundle(Bundle([palette()], regions, [ridges()]), Path(__file__).resolve().parent.parent)
