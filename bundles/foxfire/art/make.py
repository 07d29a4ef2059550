"""Writes Foxfire's bundle files: `python bundles/foxfire/art/make.py`."""

import json
from pathlib import Path

import creatures
import land
import numpy as np
import props
from colours import PALETTES

from twinbeam.bundle import Bundle, Palette, Region, write_bundle
from twinbeam.bundle.tiling import cut_into_tiles

GAME = Path(__file__).resolve().parent.parent
THINGS = {
    **{"T": "oak", "M": "maple", "u": "bush", "v": "flowers", "L": "lantern", "H": "lighthouse"},
    **{"m": "mushroom", "o": "ember", "b": "beetle", "h": "hedgehog", "w": "wasp"},
}


def write_json(name, entries):
    lines = (f'  "{key}": {json.dumps(value)}' for key, value in entries.items())
    (GAME / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def write_art(level):
    images, animations = creatures.stills() | props.stills(), {}
    for name, (frames, ms, mode) in (creatures.animations() | props.animations()).items():
        named = {f"{name}_{number}": frame for number, frame in enumerate(frames)}
        images |= named
        animations[name] = {"frames": list(named), "ms": ms, "mode": mode}
    write_json("game.anim", animations)
    palettes = [Palette(name, "game", rgb) for name, rgb in PALETTES.items()]
    palettes.append(Palette("landmarks", "landmarks", PALETTES["game"]))
    groups = {"game": images, "landmarks": props.landmarks()}
    regions = [Region(f"{group}/{name}", art[name]) for group, art in groups.items() for name in sorted(art)]
    write_bundle(Bundle(palettes, regions, [cut_into_tiles("game-lake", land.paint_world(level))]), GAME)


def write_level(level):
    solid = np.kron(level == "#", np.ones((2, 2), int)) + np.kron(level == "=", [[2, 2], [0, 0]])
    np.savetxt(GAME / "game-lake.solid", np.pad(solid, ((land.LEVEL_TOP // 8, 3), (0, 0))), "%d", ",")
    places = {}
    for letter, name in THINGS.items():
        blocks = np.argwhere(level.T == letter)
        places[name] = (blocks * land.BLOCK + (land.BLOCK // 2, land.LEVEL_TOP + land.BLOCK)).ravel().tolist()
    write_json("places.json", places)


write_art(land.read_level())
write_level(land.read_level())
