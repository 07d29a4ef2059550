"""Packs a game for a deploy, before the size of the board's flash is known."""

import functools
from collections.abc import Callable
from pathlib import Path

from twinbeam.bundle import read_bundle
from twinbeam.cache import cached_art
from twinbeam.comics import uses_panels
from twinbeam.common import flash_map
from twinbeam.errors import BundleError
from twinbeam.packer.bundle import PackedBundle, pack_bundle
from twinbeam.packer.code import pack_code
from twinbeam.packer.files import shipped_files
from twinbeam.packer.image import GameImage, pack_game

ImageFor = Callable[[int], GameImage]  # given the flash size


def prepare(game: Path) -> ImageFor:
    """Raises now if the game is broken."""
    code = pack_code(game)
    if not uses_panels(game):
        image = GameImage(_packed_art(game), code, game.resolve().name)
        return lambda flash_bytes: image
    # A comic's art follows from its code, and from the room that there is.
    pack = functools.cache(functools.partial(pack_game, game, code))
    try:
        pack(flash_map.PICO_FLASH_BYTES)
    except BundleError:
        pack(flash_map.LARGEST_FLASH_BYTES)
    return pack


def _packed_art(game: Path) -> PackedBundle:
    """Much art takes seconds to pack."""
    files = [game / name for name in shipped_files(game) if name.suffix != ".py"]
    return cached_art("deployed", list(map(str, files)), files, lambda: pack_bundle(read_bundle(game)))
