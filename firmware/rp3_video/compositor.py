"""One line of the picture: tiles and sprite indexes in, RGB565 out, in a single pass."""

from common.cells import MIRRORED, PIXEL_OFFSET
from kernel import (
    I32,
    U8,
    U16,
    Array,
    Ptr16,
    Record,
    address,
    array,
    inline,
    opaque,
    routine,
    scratch_x,
    scratch_y,
    unrolled,
)
from rp3_video.blender import BLENDERS, Blender, blend, set_hole
from rp3_video.tileset import TILES


class Indexes(Record):
    of: Array[U8] = array(8)


class Colours(Record):
    of: Array[U16] = array(8)


class Plan(Record):
    """All that a core needs to draw a line. Whole tiles are drawn, so both lines have margins."""

    cells: I32  # the address of the first
    tiles: I32
    tile_row: I32  # byte offset in a tile
    sprites: I32  # the address of the index over the first tile's left edge
    out: I32  # and of the colour there
    hole: I32
    pixels: I32  # the address of the finished line
    doubled: U8
    drawn: U8


@inline
def _draw_tiles(plan: Plan, blender: Blender) -> None:
    cells, sprites, out = Ptr16(plan.cells), Indexes(plan.sprites), Colours(plan.out)
    end, tile_row = cells + plan.tiles, plan.tile_row
    while True:
        cell = cells[0] ^ tile_row
        tile = Indexes(address(TILES) + (cell & PIXEL_OFFSET))
        if cell & MIRRORED:
            for i in unrolled(8):
                out.of[i] = blend(blender, sprites.of[i], tile.of[7 - i])
        else:
            for i in unrolled(8):
                out.of[i] = blend(blender, sprites.of[i], tile.of[i])
        cells += 1
        if cells == end:
            return
        sprites += 1
        out += 1


# Each core fetches its instructions from a bank of RAM that the other leaves alone.


@scratch_y
def _draw_on_core_0(plan: Plan) -> None:
    _draw_tiles(plan, opaque(BLENDERS.of_core[0]))


@scratch_x
def _draw_on_core_1(plan: Plan) -> None:
    _draw_tiles(plan, opaque(BLENDERS.of_core[1]))


@routine
def draw_line(plan: Plan, core: int) -> None:
    if plan.hole != BLENDERS.of_core[core].hole:
        set_hole(BLENDERS.of_core[core], plan.hole)
    if core:
        _draw_on_core_1(plan)
    else:
        _draw_on_core_0(plan)
