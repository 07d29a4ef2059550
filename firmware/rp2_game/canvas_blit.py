"""Bit blits onto a canvas, from a canvas, from a bitmap in flash or from a buffer."""

from common import bitmap
from common.bitmap import FLIP_H, FLIP_V, KEYED, RUNS, SOLID
from common.limits import PAGE_BYTES
from common.memory import copy
from kernel import Bytes, Ptr8, Ptr16, Rounded, address, below, inline, kernel, ladder, opaque, routine
from rp2_game import canvas_pen as pen
from rp2_game import canvas_store as store
from rp2_game import library
from rp2_game.canvas_pen import CHUNK, PEN, Source, refuse
from rp2_game.canvas_store import BAD_KEY, BAD_OPERATION, BAD_SOURCE, STORE, Canvas, fail

# An operation's bits 0 to 3 are its results for source and destination bits of 11, 10, 01 and 00.
COPY = 3
NO_KEY = -1
NO_MASK = -1
_A_PASS = 16
_WORTH_WORDS = 24


@routine
def _missing(source: Source, id: int) -> bool:
    """Look a bitmap up, or fail."""
    if library.is_bitmap(id):
        info = library.bitmap(id)
        source.canvas, source.data, source.format = 0, library.BUNDLE + info.data, info.format
        source.width, source.height = info.width, info.height
        source.twin = (info.pages >> 1) * PAGE_BYTES if info.twinned else 0
        return False
    canvas = store.find(id)
    if not address(canvas):
        STORE.wanted = id
        return fail(BAD_SOURCE)
    source.canvas, source.format, source.twin = address(canvas), KEYED, 0
    source.width, source.height = canvas.width, canvas.height
    return False


@routine
def _copy(to: Ptr8, source: Ptr8, count: int) -> None:
    if count >= _WORTH_WORDS and not (address(to) ^ address(source)) & 3:
        head = -address(to) & 3
        for i in range(head):
            to[i] = source[i]
        done = head + (count - head & ~3)
        copy(address(to) + head, address(source) + head, done - head)
        to, source, count = to + done, source + done, count - done
    bitmap.copy_pixels(to, source, count)


@routine
def _fetch(source: Source, y: int, left: int, count: int, flags: int, private: bool) -> Ptr8:
    """Part of a row of the flipped bitmap. A `private` one is safe from what is drawn next."""
    if flags & FLIP_V:
        y = source.height - 1 - y
    if flags & FLIP_H:
        left = source.width - left - count
    row = Ptr8(address(source.row))
    if source.format >= RUNS:
        bitmap.decode_row(source.format, source.data, source.width, y, left, count, address(row))
        for i in range(count >> 1 if flags & FLIP_H else 0):
            row[i], row[count - 1 - i] = row[count - 1 - i], row[i]
    else:
        stored = (
            store.row_of(Canvas(source.canvas), y) if source.canvas else Ptr8(source.data + y * source.width)
        )
        if flags & FLIP_H:
            for i in range(count):
                row[i] = stored[left + count - 1 - i]
        elif private:
            _copy(row, stored + left, count)
        else:
            return stored + left
    return row


@routine
def _keyed(to: Ptr8, source: Ptr8, count: int, rows: int, step: int, key: int) -> None:
    width = PEN.width
    for x in range(0, count, _A_PASS):
        out, pixels, part = opaque(to + x), opaque(source + x), min(count - x, _A_PASS)
        for _ in range(rows):
            for i in ladder(part, _A_PASS):
                index = pixels[i]
                if index != key:
                    out[i] = index
            out, pixels = opaque(out + width), opaque(pixels + step)


@routine
def _combine(to: Ptr8, source: Ptr8, mask: Ptr8, count: int, operation: int, key: int) -> None:
    if operation == COPY and not address(mask):
        if key == NO_KEY:
            _copy(to, source, count)
        else:
            _keyed(to, source, count, 1, 0, key)
        return
    # Every operation is always ^ s & by_source ^ d & (by_target ^ s & by_both).
    always = -(operation >> 3 & 1)
    by_source, by_target = always ^ -(operation >> 1 & 1), always ^ -(operation >> 2 & 1)
    by_both = always ^ by_source ^ by_target ^ -(operation & 1)
    for i in range(count):
        index = source[i]
        if index != key and (not address(mask) or mask[i]):
            to[i] = always ^ index & by_source ^ to[i] & (by_target ^ index & by_both)


@routine
def _any_rows(canvas: Canvas, x: int, y: int, operation: int, key: int, flags: int, masked: bool) -> None:
    """Within one canvas, go against the direction of the shift, so that each pixel is read in time."""
    overlaps = PEN.source.canvas == address(canvas)
    width = PEN.right - PEN.left
    for i in range(PEN.bottom - PEN.top):
        row = PEN.bottom - 1 - i if y > 0 else PEN.top + i
        for done in range(0, width, CHUNK):
            count = min(width - done, CHUNK)
            left = PEN.right - done - count if x > 0 else PEN.left + done
            pixels = _fetch(PEN.source, row - y, left - x, count, flags, overlaps and y == 0)
            mask = _fetch(PEN.mask, row - y, left - x, count, flags, False) if masked else Ptr8(0)
            _combine(pen.at(left, row), pixels, mask, count, operation, key)


@routine
def _whole_rows_of_runs(table: Ptr16, step: int) -> None:
    """The usual sprite, which is quicker without the clipping of each run."""
    to = pen.at(PEN.left, PEN.top)
    for _ in range(PEN.bottom - PEN.top):
        bitmap.overlay_runs(RUNS, table, 0, 0, to, Ptr8(0), False)
        to += PEN.width
        table += step


@routine
def _packed_rows(x: int, row: int, step: int) -> None:
    to, data, width = pen.at(PEN.left, PEN.top), PEN.source.data, PEN.source.width
    format, left, count = PEN.source.format, PEN.left - x, PEN.right - PEN.left
    for _ in range(PEN.bottom - PEN.top):
        bitmap.overlay_row(format, data, width, row, left, count, to, Ptr8(address(PEN.source.row)))
        to += PEN.width
        row += step


@routine
def _blit_box(canvas: Canvas, x: int, y: int, operation: int, key: int, flags: int, masked: bool) -> None:
    """Draw the pen's source with its corner at (x, y), within the pen's box."""
    source = PEN.source
    if flags & FLIP_H and source.twin and not masked:
        source.data += source.twin
        flags -= FLIP_H
    if source.format == SOLID and key == 0:
        key = NO_KEY
    if operation == COPY and not masked and not flags & FLIP_H and source.canvas != address(canvas):
        row, step = PEN.top - y, 1
        if flags & FLIP_V:
            row, step = source.height - 1 - row, -1
        if source.format == RUNS and key == 0 and PEN.right - PEN.left == source.width:
            _whole_rows_of_runs(Ptr16(source.data) + row, step)
            return
        if source.format >= RUNS:
            if key == 0:
                _packed_rows(x, row, step)
                return
        elif not source.canvas or _is_in_one_piece(Canvas(source.canvas)):
            start = address(store.row_of(Canvas(source.canvas), 0)) if source.canvas else source.data
            pixels, to = Ptr8(start + row * source.width + PEN.left - x), pen.at(PEN.left, PEN.top)
            count, rows, step = PEN.right - PEN.left, PEN.bottom - PEN.top, step * source.width
            if key != NO_KEY:
                _keyed(to, pixels, count, rows, step, key)
                return
            for i in range(rows):
                _copy(to + i * PEN.width, pixels + i * step, count)
            return
    _any_rows(canvas, x, y, operation, key, flags, masked)


@inline
def _is_in_one_piece(canvas: Canvas) -> bool:
    return not canvas.draft or canvas.bottom - canvas.top == canvas.height


@kernel(otherwise=refuse)
def blit(id: int, source: int, x: Rounded, y: Rounded, operation: int, key: int, flags: int) -> bool:
    """All of a bitmap. A canvas must not be flipped onto itself."""
    canvas = store.find(id)
    if _unfit(canvas, source, operation, key):
        return True
    if pen.aim(canvas, x, y, x + PEN.source.width, y + PEN.source.height):
        if pen.open_box(canvas):
            return True
        _blit_box(canvas, x, y, operation, key, flags, False)
    return False


@inline
def _unfit(canvas: Canvas, source: int, operation: int, key: int) -> bool:
    if not below(operation, 16):
        return fail(BAD_OPERATION)
    if not below(key - NO_KEY, 257):
        return fail(BAD_KEY)
    return pen.unusable(canvas, 0) or _missing(PEN.source, source)


@kernel(otherwise=refuse)
def blit_part(
    id: int,
    source: int,
    mask: int,
    x: Rounded,
    y: Rounded,
    left: Rounded,
    top: Rounded,
    width: Rounded,
    height: Rounded,
    how: int,
) -> bool:
    """`how` is key << 8 | flags << 4 | operation. A mask has the source's size, and is not the canvas."""
    canvas, flags = store.find(id), how >> 4 & (FLIP_H | FLIP_V)
    if _unfit(canvas, source, how & 15, how >> 8) or (mask != NO_MASK and _missing(PEN.mask, mask)):
        return True
    whole_width, whole_height = PEN.source.width, PEN.source.height
    if left >= whole_width or top >= whole_height or left + width <= 0 or top + height <= 0:
        return False
    corner_x = x - (whole_width - left - width if flags & FLIP_H else left)
    corner_y = y - (whole_height - top - height if flags & FLIP_V else top)
    right, bottom = min(x + width, corner_x + whole_width), min(y + height, corner_y + whole_height)
    if pen.aim(canvas, max(x, corner_x), max(y, corner_y), right, bottom):
        if pen.open_box(canvas):
            return True
        _blit_box(canvas, corner_x, corner_y, how & 15, how >> 8, flags, mask != NO_MASK)
    return False


@kernel(otherwise=refuse)
def restore(id: int, source: int) -> bool:
    """Copy the dirty rectangles from a bitmap. What lies beyond its edges becomes 0."""
    canvas = store.find(id)
    if _unfit(canvas, source, COPY, NO_KEY) or pen.open_marked(canvas):
        return True
    for row in range(store.mark_rows(canvas)):
        while pen.take_marked(canvas, row):
            if PEN.right > PEN.source.width or PEN.bottom > PEN.source.height:
                pen.fill_box(0)
                PEN.right, PEN.bottom = min(PEN.right, PEN.source.width), min(PEN.bottom, PEN.source.height)
            if PEN.left < PEN.right and PEN.top < PEN.bottom:
                _blit_box(canvas, 0, 0, COPY, NO_KEY, 0, False)
    return False


@kernel
def write(id: int, pixels: Bytes, x: int, y: int, width: int, height: int) -> bool:
    canvas = store.find(id)
    if pen.aim(canvas, x, y, x + width, y + height):
        if pen.open_box(canvas):
            return True
        for row in range(PEN.top, PEN.bottom):
            to, start = pen.at(0, row), (row - y) * width - x
            for column in range(PEN.left, PEN.right):
                to[column] = pixels[start + column]
    return False


@kernel
def warp(id: int, source: int, u: int, v: int, du_x: int, dv_x: int, du_y: int, dv_y: int) -> bool:
    """Draw at (x, y) the pixel of another canvas at (u + x du_x + y du_y, v + ...), in 65536ths."""
    canvas, other = store.find(id), store.find(source)
    if pen.aim(canvas, 0, 0, canvas.width, canvas.height):
        if pen.open_box(canvas):
            return True
        width, height = other.width, other.height
        whole = address(store.row_of(other, 0)) if _is_in_one_piece(other) else 0
        for y in range(PEN.top, PEN.bottom):
            to = pen.at(0, y)
            across, down = u + PEN.left * du_x + y * du_y, v + PEN.left * dv_x + y * dv_y
            row, row_y = to, -1
            for x in range(PEN.left, PEN.right):
                if below(across >> 16, width) and below(down >> 16, height):
                    if down >> 16 != row_y:
                        row_y = down >> 16
                        row = Ptr8(whole + row_y * width) if whole else store.row_of(other, row_y)
                    index = row[across >> 16]
                    if index:
                        to[x] = index
                across += du_x
                down += dv_x
    return False
