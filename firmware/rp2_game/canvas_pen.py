"""What every drawing kernel shares: the clipped box that it may touch, dirty marks, and runs of pixels."""

from common.bitmap import MAX_RUN
from kernel import (
    I32,
    U8,
    Array,
    Ptr8,
    Ptr32,
    Record,
    Rounded,
    address,
    array,
    below,
    inline,
    kernel,
    routine,
    unrolled,
)
from rp2_game import canvas_store as store
from rp2_game.canvas_store import BAD_INDEX, FREED, MARK_SIDE, Canvas, fail
from rp2_game.checks import wrong_type
from rp2_game.scratch import SCRATCH

CHUNK = 512  # the pixels of a row that a blit takes at a time


class Source(Record):
    """A bitmap to read: a canvas, or else one in flash."""

    canvas: I32
    data: I32
    format: I32
    width: I32
    height: I32
    twin: I32  # the distance to its mirror image, or 0
    spare: Array[U8] = array(MAX_RUN)  # for decode_row
    row: Array[U8] = array(CHUNK)


class Pen(Record):
    left: I32
    top: I32
    right: I32
    bottom: I32
    pixels: I32  # the address of (0, 0)
    width: I32
    source: Source
    mask: Source


PEN = Pen(address(SCRATCH))


def refuse(*values: object) -> bool:
    """The `otherwise` of the kernels that take a game's numbers as they come."""
    for value in values:
        if isinstance(value, int) or isinstance(value, float):
            if not -(1 << 30) < value < 1 << 30:
                raise ValueError(f"{value} is too far out to draw with")
        elif not (isinstance(value, bool) or isinstance(value, str) or isinstance(value, bytes)):
            raise wrong_type("each number", "an int or a float", value)
    raise TypeError("coordinates must be numbers, and indexes, ids and flags must be ints")


@inline
def unusable(canvas: Canvas, index: int) -> bool:
    if not address(canvas):
        return fail(FREED)
    return not below(index, 256) and fail(BAD_INDEX)


@inline
def aim(canvas: Canvas, left: int, top: int, right: int, bottom: int) -> bool:
    """Set the pen's box to the part of this one inside the clip, and say whether there is any."""
    PEN.left, PEN.right = max(left, canvas.clip_left), min(right, canvas.clip_right)
    PEN.top, PEN.bottom = max(top, canvas.clip_top), min(bottom, canvas.clip_bottom)
    return PEN.left < PEN.right and PEN.top < PEN.bottom


@routine
def open_rows(canvas: Canvas) -> bool:
    """Get ready to change the rows of the pen's box, or fail."""
    top, bottom = PEN.top, PEN.bottom
    if (top < canvas.top or bottom > canvas.bottom) and store.make_drawable(canvas, top, bottom):
        return True
    canvas.changed_top = min(canvas.changed_top, top)
    canvas.changed_bottom = max(canvas.changed_bottom, bottom)
    PEN.pixels, PEN.width = store.drawn_pixels(canvas), canvas.width
    return False


@inline
def mark(canvas: Canvas, left: int, top: int, right: int, bottom: int) -> None:
    columns = (2 << (right - 1 >> canvas.cell_x)) - (1 << (left >> canvas.cell_x))
    marks = store.marks(canvas)
    for row in range(top >> canvas.cell_y, (bottom - 1 >> canvas.cell_y) + 1):
        marks[row] |= columns


@routine
def open_box(canvas: Canvas) -> bool:
    """`open_rows`, and all of the box is dirty."""
    if open_rows(canvas):
        return True
    mark(canvas, PEN.left, PEN.top, PEN.right, PEN.bottom)
    return False


@inline
def at(x: int, y: int) -> Ptr8:
    return Ptr8(PEN.pixels + y * PEN.width + x)


@routine
def set_pixels(to: int, count: int, index: int) -> None:
    end, word = to + count, index * 0x01010101
    while to & 3 and to < end:
        Ptr8(to)[0] = index
        to += 1
    while to + 32 <= end:
        for i in unrolled(8):
            Ptr32(to)[i] = word
        to += 32
    while to + 4 <= end:
        Ptr32(to)[0] = word
        to += 4
    for i in range(end - to):
        Ptr8(to)[i] = index


@routine
def fill_box(index: int) -> None:
    width, height = PEN.right - PEN.left, PEN.bottom - PEN.top
    if width == PEN.width:
        width, height = width * height, 1
    for y in range(PEN.top, PEN.top + height):
        set_pixels(address(at(PEN.left, y)), width, index)


@kernel(otherwise=refuse)
def clip(id: int, x: Rounded, y: Rounded, width: Rounded, height: Rounded) -> bool:
    canvas = store.find(id)
    if unusable(canvas, 0):
        return True
    canvas.clip_left, canvas.clip_right = min(max(x, 0), canvas.width), min(max(x + width, 0), canvas.width)
    canvas.clip_top = min(max(y, 0), canvas.height)
    canvas.clip_bottom = min(max(y + height, 0), canvas.height)
    return False


@kernel
def dirty_cells(id: int, row: int) -> int:
    """A bit for each dirty cell in a row of the grid."""
    return store.marks(store.find(id))[row]


@kernel
def cell_size(id: int) -> int:
    canvas = store.find(id)
    return 1 << canvas.cell_x + 16 | 1 << canvas.cell_y


@kernel
def forget_marks(id: int) -> None:
    canvas = store.find(id)
    for row in range(store.mark_rows(canvas)):
        store.marks(canvas)[row] = 0


@routine
def open_marked(canvas: Canvas) -> bool:
    """`open_rows` for all the rows with a mark, whatever the clip."""
    PEN.top, PEN.bottom = canvas.height, 0
    for row in range(store.mark_rows(canvas)):
        if store.marks(canvas)[row]:
            PEN.top = min(PEN.top, row << canvas.cell_y)
            PEN.bottom = min(canvas.height, row + 1 << canvas.cell_y)
    return PEN.bottom > 0 and open_rows(canvas)


@routine
def take_marked(canvas: Canvas, row: int) -> bool:
    """Set the pen's box to the first dirty rectangle in a row of the grid, if any, and unmark it."""
    cells = store.marks(canvas)[row]
    if not cells:
        return False
    first = 0
    while not cells & 1 << first:
        first += 1
    end = first
    while end < MARK_SIDE and cells & 1 << end:
        cells ^= 1 << end
        end += 1
    store.marks(canvas)[row] = cells
    PEN.left, PEN.right = first << canvas.cell_x, min(end << canvas.cell_x, canvas.width)
    PEN.top, PEN.bottom = row << canvas.cell_y, min(row + 1 << canvas.cell_y, canvas.height)
    return True
