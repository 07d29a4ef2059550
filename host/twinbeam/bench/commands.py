"""Whole commands, timed as a user would run them."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from twinbeam.bench.art import bundle_of, disc, world, write_game
from twinbeam.bench.figure import Figure
from twinbeam.bench.peers import GAME

_EMULATED_FRAMES = 10


def _seconds(*arguments: object, runs: int = 2) -> float:
    """The quickest run, so that the caches are warm."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "twinbeam", *map(str, arguments)], check=True, capture_output=True
        )
        times.append(time.perf_counter() - start)
    return min(times)


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        games = {
            sprites: write_game(folder / str(sprites), GAME, {"game/disc": disc(16)} | extra)
            for sprites in (80, 800)
            for extra in [{f"game/{n}": disc(24 + n % 16) for n in range(sprites)}]
        }
        for sprites, game in games.items():
            first = _seconds("run", game, "--headless", "--frames", 1)
            yield Figure(f"run, to the first picture, {sprites} bitmaps", first, "s", at_most=1)
            yield Figure(f"check, {sprites} bitmaps", _seconds("check", game), "s")
        yield Figure("new", _seconds("new", folder / "fresh", runs=1), "s")
        for side in (1296, 4096):
            tiles = world("").tiles[np.random.default_rng(0).integers(0, 256, (side // 8, side // 8))] % 200
            picture = Image.fromarray(tiles.swapaxes(1, 2).reshape(side, side))
            picture.putpalette(bundle_of({}).palettes[0].rgb.tobytes())
            picture.save(folder / "world.png", compress_level=1)
            seconds = _seconds(
                "import", folder / "world.png", folder / f"world{side}", "--background", runs=1
            )
            yield Figure(f"import, a background of {side}x{side}", seconds, "s", at_most=5)
        boot = _seconds("emulate", games[80], "--frames", 1)
        more = _seconds("emulate", games[80], "--frames", 1 + _EMULATED_FRAMES, runs=1)
        yield Figure("emulate, to the first picture", boot, "s")
        yield Figure("emulate, each further frame", (more - boot) / _EMULATED_FRAMES, "s", at_most=1)
