"""Upper bounds on core 1's work, in cycles with bus waits. A test on the emulated chip holds them to that."""

from common.bitmap import CLIPPED, FLIP_H, FORMAT_SHIFT, KEYED, MAX_RUN, PAIRS, RECTANGLE, SOLID
from kernel import kernel

LINE_OVERHEAD = 420  # the line's interrupt, and clearing its buffer
BAND_SCAN = 16  # for each entry of the list, in every band
BAND_SETUP = 176  # for each entry, in each band that it crosses

SHORT_RUN = 16  # the most pixels that are mirrored one by one
KEYED_STRIP = 16  # the columns that the keyed loop takes at a time


@kernel
def row_cost(style: int, shown: int, runs: int, pixels: int) -> int:
    """One line of an entry that is `shown` pixels wide, whose rows hold at most these runs and pixels."""
    format = style >> FORMAT_SHIFT
    flipped = style & FLIP_H
    if format == RECTANGLE:
        return 32 + (shown * 5 >> 2)
    if format == KEYED:
        return (shown + KEYED_STRIP - 1) // KEYED_STRIP * 28 + (shown * 13 >> 1)
    if format == SOLID:
        if flipped:
            return 16 + (shown + MAX_RUN >> 6) * 90 + (shown * 11 >> 2)
        return 32 + (shown * 5 >> 2)
    if format == PAIRS:
        return 24 + runs * (200 if flipped else 150) + pixels * (13 if flipped else 11)
    moved = min(shown, pixels)
    if style & CLIPPED:
        return 24 + runs * (140 if flipped else 90) + (moved * (11 if flipped else 5) >> 2)
    return 16 + runs * (85 if flipped else 34) + (moved * (7 if flipped else 5) >> 2)
