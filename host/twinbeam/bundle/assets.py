"""What a bundle holds beside its art, such as sounds: named bytes, read in place by the firmware."""

from collections.abc import Callable, Iterable
from pathlib import Path

from twinbeam.bundle.animations import read_animations
from twinbeam.bundle.font import read_fonts
from twinbeam.bundle.model import Asset, Bundle
from twinbeam.bundle.solids import read_solids
from twinbeam.bundle.sounds import read_sounds

# Each finds its own files in the game's folder, checks them against the art, and raises BundleError.
_READERS: list[Callable[[Path, Bundle], Iterable[Asset]]] = [
    read_sounds,
    read_fonts,
    read_animations,
    read_solids,
]


def read_assets(folder: Path, art: Bundle) -> list[Asset]:
    return sorted((asset for read in _READERS for asset in read(folder, art)), key=lambda asset: asset.name)
