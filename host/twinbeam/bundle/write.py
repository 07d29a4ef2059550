"""Writes a bundle as the files that `read_bundle` reads."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from twinbeam.bundle.model import Background, Bundle, Palette, Region

PAGE_SIDE = 1024  # A larger region gets a page of its own.
_SHEET_COLUMNS = 32

Page = list[tuple[Region, int, int]]  # each region with its left and top


def write_bundle(bundle: Bundle, folder: Path) -> None:
    """Replaces the files of the same names in `folder`, and leaves all others."""
    folder.mkdir(parents=True, exist_ok=True)
    palettes = {palette.name: palette for palette in bundle.palettes}
    for palette in bundle.palettes:
        (folder / f"{palette.name}.pal").write_bytes(palette.rgb.astype(np.uint8).tobytes())
    groups = defaultdict(list)
    for region in bundle.regions:
        groups[region.name.partition("/")[0]].append(region)
    for group, regions in groups.items():
        _write_atlas(regions, palettes[group], folder)
    for background in bundle.backgrounds:
        _write_background(background, palettes[background.name.partition("-")[0]], folder)


def _write_png(pixels: NDArray[np.uint8], palette: Palette, path: Path) -> None:
    image = Image.fromarray(pixels.astype(np.uint8))
    image.putpalette(palette.rgb.astype(np.uint8).tobytes())
    image.save(path, transparency=0)


def _pack(regions: list[Region]) -> list[Page]:
    """Shelves filled left to right, tallest regions first."""
    oversized: list[Page] = []
    pages: list[Page] = [[]]
    left = top = shelf_height = 0
    for region in sorted(regions, key=lambda region: -len(region.pixels)):
        height, width = region.pixels.shape
        if max(height, width) > PAGE_SIDE:
            oversized.append([(region, 0, 0)])
            continue
        if left + width > PAGE_SIDE:
            left, top, shelf_height = 0, top + shelf_height, 0
        if top + height > PAGE_SIDE:
            pages.append([])
            top = 0
        pages[-1].append((region, left, top))
        left, shelf_height = left + width, max(shelf_height, height)
    return [page for page in pages + oversized if page]


def _write_atlas(regions: list[Region], palette: Palette, folder: Path) -> None:
    blocks = []
    for number, page in enumerate(_pack(regions)):
        page_height, page_width = np.max(
            [np.add(r.pixels.shape, (top, left)) for r, left, top in page], axis=0
        )
        pixels = np.zeros((page_height, page_width), np.uint8)
        lines = []
        for region, left, top in page:
            height, width = region.pixels.shape
            pixels[top : top + height, left : left + width] = region.pixels
            box = [left, len(pixels) - top - height, width, height]
            lines.append(f"    {json.dumps(region.name.partition('/')[2])}: {box}")
        page_name = f"{palette.group}-{number}.png"
        _write_png(pixels, palette, folder / page_name)
        blocks.append(f'  "{page_name}": {{\n' + ",\n".join(lines) + "\n  }")
    (folder / f"{palette.group}.atlas").write_text("{\n" + ",\n".join(blocks) + "\n}\n")


def _write_background(background: Background, palette: Palette, folder: Path) -> None:
    # A width that divides the count: padding would add tiles.
    columns = max(n for n in range(1, _SHEET_COLUMNS + 1) if len(background.tiles) % n == 0)
    sheet = background.tiles.reshape(-1, columns, 8, 8).swapaxes(1, 2).reshape(-1, columns * 8)
    _write_png(sheet, palette, folder / f"{background.name}-tiles.png")
    rows = (",".join(map(str, row)) + "\n" for row in background.cells.tolist())
    (folder / f"{background.name}.map").write_text("".join(rows))
