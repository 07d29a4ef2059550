"""Packs a game for a deploy, before the size of the board's flash is known."""

import functools
import hashlib
import pickle
from collections.abc import Callable
from pathlib import Path

from twinbeam import packer
from twinbeam.bundle import read_bundle
from twinbeam.comics import uses_panels
from twinbeam.common import flash_map
from twinbeam.errors import BundleError
from twinbeam.packer.bundle import PackedBundle, pack_bundle
from twinbeam.packer.code import pack_code
from twinbeam.packer.files import shipped_files
from twinbeam.packer.image import GameImage, pack_game
from twinbeam.paths import FIRMWARE, cache_dir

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
    """Much art takes seconds to pack, so each game's last bundle is kept until it or the packer changes."""
    state = hashlib.sha256()
    for name in shipped_files(game):
        if name.suffix != ".py":
            state.update(
                f"{name}\0".encode(errors="replace") + hashlib.sha256((game / name).read_bytes()).digest()
            )
    for source in sorted([*Path(packer.__file__).parents[1].rglob("*.py"), *FIRMWARE.glob("common/*.py")]):
        state.update(source.read_bytes())
    kept = cache_dir() / "deployed" / hashlib.sha256(bytes(game.resolve())).hexdigest()[:24]
    if kept.exists() and (saved := kept.read_bytes()).startswith(state.digest()):
        bundle: PackedBundle = pickle.loads(saved[state.digest_size :])
        return bundle
    bundle = pack_bundle(read_bundle(game))
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.with_suffix(".new").write_bytes(state.digest() + pickle.dumps(bundle))
    kept.with_suffix(".new").replace(kept)
    return bundle
