"""Writes the meadow's bundle files: `python bundles/meadow/art/make.py`."""

from pathlib import Path

from colours import RGB
from creatures import all_sprites
from land import paint_world

from twinbeam.bundle import Bundle, Palette, Region, write_bundle
from twinbeam.bundle.tiling import cut_into_tiles

regions = [Region(f"game/{name}", pixels) for name, pixels in sorted(all_sprites().items())]
bundle = Bundle([Palette("game", "game", RGB)], regions, [cut_into_tiles("game-meadow", paint_world())])
write_bundle(bundle, Path(__file__).resolve().parent.parent)
