"""Upper bounds on core 1's work, in cycles with bus waits. A test on the emulated chip holds them to that."""

from common.bitmap import CLIPPED, DENSE, FLIP_H, FORMAT_SHIFT, KEYED, MAX_RUN, PAIRS, RECTANGLE, SOLID
from kernel import inline, kernel

LINE_INTERRUPT = 170  # and the loop that waits for it
BAND_CLEAR = 2000
BAND_CUTOFFS = 1280  # working out which lines each entry keeps, should the list be crowded
BAND_SCAN = 16  # for each entry of the list, in every band
BAND_SETUP = 184  # for each entry, in each band that it crosses
BAND_SKIP = 64  # what is left of that if it loses all its lines there

SHORT_RUN = 16  # the most pixels that are mirrored one by one
KEYED_STRIP = 16  # the columns that the keyed loop takes at a time
GLYPH = 6  # a format for this table alone: a font's bitmap drawn in an ink


@inline
def _by_dma(pixels: int) -> int:
    return pixels * 11 >> 3


@kernel
def row_cost(style: int, shown: int, runs: int = 0, flats: int = 0, pixels: int = 0) -> int:
    """A line of an entry `shown` pixels wide, whose rows hold at most these runs, flat runs and pixels."""
    format = style >> FORMAT_SHIFT
    flipped = style & FLIP_H
    if format == RECTANGLE:
        return 100 + _by_dma(shown)
    if format == GLYPH:
        return 24 + shown * 20 if style & CLIPPED else 4 + shown * 7
    if format == KEYED:
        return (shown + KEYED_STRIP - 1) // KEYED_STRIP * 28 + (shown * 13 >> 1)
    if format == SOLID:
        return 130 + shown * 3 if flipped else max(26, 12 + _by_dma(shown))
    if format == DENSE:
        return 92 + (shown * 17 >> 1)
    if format == PAIRS:
        if style & (CLIPPED | FLIP_H):
            unpacked = min(pixels, shown + 2 * MAX_RUN)
            return 100 + (runs * 230 + unpacked * 9 if flipped else runs * 170 + unpacked * 8)
        return 88 + runs * 57 + flats * 30 + pixels * 6
    moved = min(shown, pixels)
    if style & CLIPPED:
        return 102 + (runs * 150 + moved * 3 if flipped else runs * 92 + flats * 40 + _by_dma(moved))
    simple = runs <= 1 and not flats
    if flipped:
        mirroring = min(pixels * 9 >> 1, runs * 60 + (pixels * 7 >> 2))
        return (20 if simple else 50) + runs * 40 + flats * 40 + mirroring
    return (
        max(42, 14 + _by_dma(pixels))
        if simple
        else 45 + runs * 26 + flats * 72 + max(0, _by_dma(pixels) - 18)
    )
