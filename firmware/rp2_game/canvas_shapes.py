"""Fills, lines, polygons and circles on a canvas, and reading its pixels."""

from common.limits import MAX_CORNERS, MAX_REACH
from kernel import Bytes, Ptr32, PtrI16, Rounded, address, below, inline, kernel, lsr, routine
from rp2_game import canvas_pen as pen
from rp2_game import canvas_store as store
from rp2_game.canvas_pen import PEN, refuse
from rp2_game.canvas_store import TOO_FAR, Canvas, fail


@kernel(otherwise=refuse)
def fill(id: int, index: int, x: Rounded, y: Rounded, width: Rounded, height: Rounded) -> bool:
    canvas = store.find(id)
    if pen.unusable(canvas, index):
        return True
    if pen.aim(canvas, x, y, x + width, y + height):
        if pen.open_box(canvas):
            return True
        pen.fill_box(index)
    return False


@kernel(otherwise=refuse)
def erase(id: int, index: int) -> bool:
    canvas = store.find(id)
    if pen.unusable(canvas, index) or pen.open_marked(canvas):
        return True
    for row in range(store.mark_rows(canvas)):
        while pen.take_marked(canvas, row):
            pen.fill_box(index)
    return False


@kernel(otherwise=refuse)
def read_pixel(id: int, x: Rounded, y: Rounded) -> int:
    canvas = store.find(id)
    if address(canvas) and below(x, canvas.width) and below(y, canvas.height):
        index: int = store.row_of(canvas, y)[x]
        return index
    return 0


@kernel
def row_address(id: int, y: int) -> int:
    return address(store.row_of(store.find(id), y))


@kernel
def bounds(id: int, side: int) -> int:
    """An edge of the box around the visible pixels. Side 0 finds the box; 1 to 3 must follow at once."""
    canvas = store.find(id)
    if side == 0:
        left, top, right, bottom = canvas.width, canvas.height, 0, 0
        for y in range(canvas.height):
            row = store.row_of(canvas, y)
            for x in range(canvas.width):
                if row[x]:
                    left, top, right, bottom = min(left, x), min(top, y), max(right, x + 1), y + 1
        PEN.left, PEN.top, PEN.right, PEN.bottom = left, top, right, bottom
    return Ptr32(address(PEN))[side]


@inline
def _is_far(coordinate: int) -> bool:
    return not below(coordinate + MAX_REACH, 2 * MAX_REACH + 1)


@routine
def _span(canvas: Canvas, first: int, last: int, y: int, index: int) -> None:
    """The pixels from `first` to `last` that are in the pen's box."""
    first, end = max(first, PEN.left), min(last + 1, PEN.right)
    if first < end and PEN.top <= y < PEN.bottom:
        pen.mark(canvas, first, y, end, y + 1)
        pen.set_pixels(address(pen.at(first, y)), end - first, index)


@routine
def _line(canvas: Canvas, x: int, y: int, x1: int, y1: int, index: int) -> None:
    """One pixel for each step along the longer axis, the nearest; the same from either end."""
    steep = abs(y1 - y) > abs(x1 - x)
    if steep:
        x, y, x1, y1 = y, x, y1, x1
    if x1 < x:
        x, y, x1, y1 = x1, y1, x, y
    run, rise, step = max(x1 - x, 1), abs(y1 - y), 1 if y1 > y else -1
    first, end = max(x, PEN.top if steep else PEN.left), min(x1 + 1, PEN.bottom if steep else PEN.right)
    low, high = PEN.left if steep else PEN.top, PEN.right if steep else PEN.bottom
    if first >= end:
        return
    error = (first - x) * rise + (run >> 1)
    skipped = store.divide(error, run)
    y, error = y + skipped * step, error - skipped * run
    marks, cell_x, cell_y = store.marks(canvas), canvas.cell_x, canvas.cell_y
    for along in range(first, end):
        if low <= y < high:
            column, row = y if steep else along, along if steep else y
            pen.at(column, row)[0] = index
            marks[row >> cell_y] |= 1 << (column >> cell_x)
        error += rise
        if error >= run:
            y, error = y + step, error - run


@kernel(otherwise=refuse)
def line(id: int, x0: Rounded, y0: Rounded, x1: Rounded, y1: Rounded, index: int) -> bool:
    canvas = store.find(id)
    if pen.unusable(canvas, index):
        return True
    if _is_far(x0) or _is_far(y0) or _is_far(x1) or _is_far(y1):
        return fail(TOO_FAR)
    if pen.aim(canvas, min(x0, x1), min(y0, y1), max(x0, x1) + 1, max(y0, y1) + 1):
        if pen.open_rows(canvas):
            return True
        _line(canvas, x0, y0, x1, y1, index)
    return False


@routine
def _fill_inside(canvas: Canvas, corners: PtrI16, count: int, index: int) -> None:
    """By the even-odd rule."""
    crossings = corners + 2 * MAX_CORNERS
    for y in range(PEN.top, PEN.bottom):
        found = 0
        x0, y0 = corners[2 * count - 2], corners[2 * count - 1]
        for corner in range(count):
            x1, y1 = corners[2 * corner], corners[2 * corner + 1]
            if (y0 <= y) != (y1 <= y):
                x = x0 + store.divide(abs(y - y0) * (x1 - x0), abs(y1 - y0))
                place = found
                while place and crossings[place - 1] > x:
                    crossings[place] = crossings[place - 1]
                    place -= 1
                crossings[place] = x
                found += 1
            x0, y0 = x1, y1
        for i in range(0, found, 2):
            _span(canvas, crossings[i] + 1, crossings[i + 1], y, index)


@kernel
def polygon(id: int, points: Bytes, index: int, filled: bool) -> bool:
    """`points` holds x and y by turns, as halfwords: one to MAX_CORNERS corners, all within reach."""
    canvas = store.find(id)
    if pen.unusable(canvas, index):
        return True
    count = len(points) // 4
    corners = PtrI16(address(PEN.source))  # and on through the scratch
    left, top, right, bottom = MAX_REACH, MAX_REACH, -MAX_REACH, -MAX_REACH
    for i in range(2 * count):
        corners[i] = points[2 * i] | points[2 * i + 1] << 8
        if i & 1:
            top, bottom = min(top, corners[i]), max(bottom, corners[i])
        else:
            left, right = min(left, corners[i]), max(right, corners[i])
    if not pen.aim(canvas, left, top, right + 1, bottom + 1):
        return False
    if pen.open_rows(canvas):
        return True
    if filled:
        _fill_inside(canvas, corners, count, index)
    before = corners + 2 * (count - 1)
    for i in range(count):
        corner = corners + 2 * i
        _line(canvas, before[0], before[1], corner[0], corner[1], index)
        before = corner
    return False


@kernel(otherwise=refuse)
def circle(id: int, x: Rounded, y: Rounded, radius: Rounded, index: int, filled: int) -> bool:
    """The pixels less than radius + 1/2 from the centre, or those of them that touch the outside."""
    canvas = store.find(id)
    if pen.unusable(canvas, index):
        return True
    if radius > MAX_REACH:
        return fail(TOO_FAR)
    if radius < 0 or not pen.aim(canvas, x - radius, y - radius, x + radius + 1, y + radius + 1):
        return False
    if pen.open_rows(canvas):
        return True
    half = radius
    for down in range(radius + 1):
        next_half = half
        while next_half >= 0 and next_half * next_half + (down + 1) * (down + 1) > radius * (radius + 1):
            next_half -= 1
        inner = 0 if filled else min(next_half + 1, half)
        for side in range(-1 if down else 1, 2, 2):
            if inner:
                _span(canvas, x - half, x - inner, y + side * down, index)
            _span(canvas, x + (inner if inner else -half), x + half, y + side * down, index)
        half = next_half
    return False


@kernel
def recolour(id: int, table: Bytes) -> bool:
    """`table` has 256 bytes."""
    canvas = store.find(id)
    if pen.aim(canvas, 0, 0, canvas.width, canvas.height):
        if pen.open_box(canvas):
            return True
        for y in range(PEN.top, PEN.bottom):
            row = pen.at(0, y)
            for x in range(PEN.left, PEN.right):
                row[x] = table[row[x]]
    return False


@inline
def scramble(seed: int) -> int:
    """The next of a xorshift sequence, which must not start at 0."""
    seed ^= seed << 13
    seed ^= lsr(seed, 17)
    return seed ^ seed << 5


@kernel
def noise(id: int, indexes: Bytes, seed: int) -> bool:
    canvas = store.find(id)
    seed = seed * 0x2C9277B5 << 1 | 1
    if pen.aim(canvas, 0, 0, canvas.width, canvas.height):
        if pen.open_box(canvas):
            return True
        for y in range(PEN.top, PEN.bottom):
            row = pen.at(0, y)
            for x in range(PEN.left, PEN.right):
                seed = scramble(seed)
                row[x] = indexes[lsr(lsr(seed, 16) * len(indexes), 16)]
    return False
