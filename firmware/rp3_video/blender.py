"""Blend tables: every mode is `own colour + row[background index]`, with no branch.

OPAQUE uses a row of zeros, TRANSPARENT the palette, TRANSLUCENT and SHADOW the halved palette. Only
ADDITIVE and BEHIND need a row for each index. Entry 0 of a row depends on the sky, hence on the line,
so each core has its own tables.
"""

from common.limits import ADDITIVE, BEHIND, MAX_BLEND_ROWS, OPAQUE, SHADOW, TRANSLUCENT
from common.mirror import MIRROR
from hal import mover
from hal.colour import for_pins
from kernel import (
    I32,
    U16,
    Array,
    Ptr16,
    Ptr32,
    Record,
    address,
    array,
    inline,
    lsr,
    offset,
    opaque,
    region,
    routine,
    size,
)

_PLAIN_ROW = 0
_HALVED_ROW = 1
_ZERO_ROW = 2
_SHARED_ROWS = 3
_ROW_BYTES = 512
_NO_HOLE = -1


class Glow(Record):
    """An ADDITIVE index."""

    row: U16  # where its row starts in `rows`
    colour: U16


class Blender(Record):
    # For each sprite index: its row's offset in this record, in halfwords, << 17 | its own colour.
    recipes: Array[I32] = array(256)
    hole: I32  # the colour that the rows show for background index 0
    glow_count: I32
    glows: Array[Glow] = array(MAX_BLEND_ROWS)
    rows: Array[U16] = array((_SHARED_ROWS + MAX_BLEND_ROWS) * 256)


class Reach(Record):
    """All that a recipe could name, so that the simulator need not check each pixel's index."""

    halfwords: Array[U16] = array((1 << 15) + 256)


class Blenders(Record):
    of_core: Array[Blender] = array(2)


BLENDERS = region(Blenders)


@inline
def blend(blender: Blender, sprite: int, background: int) -> int:
    """The pixel, in the low 16 bits."""
    recipe = blender.recipes[sprite]
    return Reach(address(blender)).halfwords[opaque(lsr(recipe, 17) + background)] + recipe


@inline
def _halved(pair: int) -> int:
    return lsr(pair, 1) & 0x7BEF7BEF


@inline
def _saturated_sum(a: int, b: int) -> int:
    """Add two RGB565 pixels to two others, each field stopping at its maximum."""
    tops = 0x84108410
    low_sum = (a & ~tops) + (b & ~tops)
    carries = ((a & b) | ((a | b) & low_sum)) & tops
    # A carry spreads over five bits; green has a sixth.
    full = (carries << 1) - lsr(carries, 4) | lsr(carries, 5) & 0x00200020
    return low_sum | (a | b) & tops | full


@routine
def set_hole(blender: Blender, colour: int) -> None:
    """Show this colour where the background's index is 0."""
    blender.hole = colour
    colour = for_pins(colour)
    blender.rows[_PLAIN_ROW * 256] = colour
    blender.rows[_HALVED_ROW * 256] = _halved(colour)
    for i in range(blender.glow_count):
        glow = blender.glows[i]
        blender.rows[glow.row] = _saturated_sum(glow.colour, colour)


@routine
def _fill_glow_row(row: Ptr32, colours: Ptr32, colour: int) -> None:
    both = colour << 16 | colour
    for i in range(128):
        row[i] = _saturated_sum(both, colours[i])


@routine
def rebuild() -> None:
    """Make both cores' tables from the mirror's palette."""
    blender = BLENDERS.of_core[0]
    rows = address(blender.rows)
    colours = Ptr32(rows + _PLAIN_ROW * _ROW_BYTES)
    for i in range(128):
        colours[i] = for_pins(Ptr32(address(MIRROR.palette.colours))[i])
        Ptr32(rows + _HALVED_ROW * _ROW_BYTES)[i] = _halved(colours[i])
    blender.hole = _NO_HOLE
    blender.glow_count = 0
    used = _SHARED_ROWS
    for index in range(256):
        colour = Ptr16(address(colours))[index]
        mode = MIRROR.palette.modes[index]
        row, own = _PLAIN_ROW, 0
        if mode == OPAQUE:
            row, own = _ZERO_ROW, colour
        elif mode == TRANSLUCENT:
            row, own = _HALVED_ROW, _halved(colour)
        elif mode == SHADOW:
            row = _HALVED_ROW
        elif (mode == ADDITIVE or mode == BEHIND) and used < _SHARED_ROWS + MAX_BLEND_ROWS:
            row = used
            used += 1
            if mode == ADDITIVE:
                _fill_glow_row(Ptr32(rows + row * _ROW_BYTES), colours, colour)
                glow = blender.glows[blender.glow_count]
                glow.row, glow.colour = row * 256, colour
                blender.glow_count += 1
            else:
                mover.copy_words(mover.CORE_1, rows + row * _ROW_BYTES, address(colours), 128)
                blender.rows[row * 256] = colour
        blender.recipes[index] = (offset(Blender, "rows") + row * _ROW_BYTES) << 16 | own
    length = offset(Blender, "rows") + used * _ROW_BYTES
    mover.copy_words(mover.CORE_1, address(blender) + size(Blender), address(blender), length >> 2)
