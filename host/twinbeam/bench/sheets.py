"""How much of somebody's real sprite sheets can be on screen at once."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from twinbeam.bench.art import Pixels, write_game
from twinbeam.bench.figure import Figure
from twinbeam.common import limits
from twinbeam.emulator.console import EmulatedConsole
from twinbeam.errors import TwinbeamError
from twinbeam.simulator.console import Console

_SETTLING_PICTURES = limits.MAX_ENTRIES // limits.BATCH_LOADS + 2
_GAME = """
import gfx
gfx.bundle()
ids = [gfx.id("game/%03d" % n) for n in range({count})]
while True:
    before = gfx.stats()
    for n, id in enumerate(ids):
        gfx.sprite(id, n % {across} * {side}, n * (480 - {side}) // {count})
    gfx.flip()
    after = gfx.stats()
    lost = after["missing"] + after["dropped"] - before["missing"] - before["dropped"]
"""


def _pieces(path: Path, side: int) -> Iterator[Pixels]:
    """The sheet's whole squares that have something in them."""
    rgba = np.asarray(Image.open(path).convert("RGBA"))
    colours = np.where(rgba[..., 3] < 128, -1, (rgba[..., :3] >> (3, 2, 3)) @ (2048, 32, 1))
    for top, left in itertools.product(*(range(0, length - side + 1, side) for length in colours.shape)):
        piece = colours[top : top + side, left : left + side]
        used = np.union1d(piece, [-1])
        if 1 < len(used) <= 256:
            yield np.searchsorted(used, piece).astype(np.uint8)


def _write(folder: Path, pieces: list[Pixels], count: int, side: int) -> Path:
    images = {f"game/{n:03}": pieces[n % len(pieces)] for n in range(count)}
    source = _GAME.format(count=count, side=side, across=limits.WIDTH // side)
    return write_game(folder / f"{side}_{count}", source, images)


def _shows_all(game: Path) -> bool:
    with Console(game) as console:
        for _ in range(_SETTLING_PICTURES):
            console.step()
        return not console.variables["lost"]


def figures(paths: list[Path]) -> Iterator[Figure]:
    """The simulator finds the most that it shows whole; the emulated chips must then show it on time."""
    for side in (32, 128):
        by_sheet = itertools.zip_longest(*(_pieces(path, side) for path in paths))
        pieces = [piece for one_of_each in by_sheet for piece in one_of_each if piece is not None]
        if not pieces:
            continue
        with tempfile.TemporaryDirectory() as folder:
            low, high = 1, min(limits.MAX_ENTRIES, 400 * 1024 // side**2) + 1
            while high - low > 1:
                middle = (low + high) // 2
                fits = _shows_all(_write(Path(folder), pieces, middle, side))
                low, high = (middle, high) if fits else (low, middle)
            with EmulatedConsole(_write(Path(folder), pieces, low, side)) as chips:
                chips.play([0] * (low // limits.BATCH_LOADS + 3))
                if chips.faults:
                    raise TwinbeamError(chips.faults[0])
        yield Figure(f"sheets in {side}x{side} pieces", low * side**2 / 1024, "KiB", at_least=200)
