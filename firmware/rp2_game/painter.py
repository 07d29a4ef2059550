"""The sprite kernels: one entry's rows into one band of lines.

Pixels move by DMA, one a cycle, while the core reads the next run. DMA cannot go backwards, so the core
mirrors a flipped run itself: a short one byte by byte, a long one by words into a buffer.

Each kernel takes the address of x = 0 on its first line, the bitmap's row there, and `lines`, a bit for
each line from that one down, set where it is to draw.
"""

from common import bitmap
from common.bitmap import CLIPPED, FLIP_H, FLIP_V, FORMAT_SHIFT, MAX_RUN, MORE, PAIRS, RUNS, SOLID
from common.costs import KEYED_STRIP, SHORT_RUN
from common.link import Packet
from hal import mover
from kernel import (
    I32,
    U8,
    Array,
    Ptr8,
    Ptr16,
    Ptr32,
    Record,
    address,
    array,
    inline,
    ladder,
    lsr,
    offset,
    opaque,
    region,
    routine,
    size,
    swap_bytes,
    unrolled,
)
from rp2_game.entries import Entry
from rp2_game.pool import page_address

_NEXT_LINE = size(Packet)
_RUN_WORDS = 32
_RUN_BYTES = _RUN_WORDS * 4


class Buffers(Record):
    side: I32  # DMA may still be reading the other half of `reversed`
    reversed: Array[U8] = array(2 * _RUN_BYTES)
    unpacked: Array[U8] = array(_RUN_BYTES)


BUFFERS = region(Buffers)


@routine
def _copy_mirrored(to: int, source: int, length: int) -> None:
    """At most MAX_RUN pixels."""
    side = BUFFERS.side ^ _RUN_BYTES
    BUFFERS.side = side
    words, out = Ptr32(source & ~3), opaque(Ptr32(address(BUFFERS.reversed) + side))
    span = (source & 3) + length
    for i in ladder(lsr(span + 3, 2), _RUN_WORDS):
        out[_RUN_WORDS - 1 - i] = swap_bytes(words[i])
    mover.copy_bytes(to, address(out) + _RUN_BYTES - span, length)


@inline
def _mirror_before(end: int, source: int, length: int) -> None:
    """No earlier entry's copy may be under way."""
    if length > SHORT_RUN:
        _copy_mirrored(end - length, source, length)
    else:
        out = opaque(Ptr8(end - SHORT_RUN))
        for i in ladder(length, SHORT_RUN):
            out[SHORT_RUN - 1 - i] = Ptr8(source)[i]


@routine
def _repeat(to: int, source: int, length: int) -> None:
    if length:
        mover.repeat_byte(to, source, length)


@inline
def _row_step(entry: Entry) -> int:
    return 1 - (entry.style & FLIP_V)


@inline
def _put(to: int, source: int, length: int, flipped: bool) -> None:
    if flipped:
        _mirror_before(to, source, length)
    else:
        mover.copy_bytes(to, source, length)


@inline
def _row_of_runs(run: Ptr8, to: int, flipped: bool) -> None:
    direction = -1 if flipped else 1
    while True:
        to += run[0] * direction
        code = run[1]
        length = lsr(code, 1)
        run += 2
        if length:
            _put(to, address(run), length, flipped)
            run += length
        else:
            length = run[0]
            _repeat(to - length if flipped else to, address(run) + 1, length)
            run += 2
        if not code & MORE:
            return
        to += length * direction


@routine
def _plain_row(run: Ptr8, to: int) -> None:
    _row_of_runs(run, to, False)


@routine
def _flipped_row(run: Ptr8, to: int) -> None:
    _row_of_runs(run, to, True)


@inline
def _whole_runs(entry: Entry, line: int, row: int, lines: int, flipped: bool) -> None:
    table, step = Ptr16(page_address(entry.page)) + row, _row_step(entry)
    line += entry.x + (entry.width if flipped else 0)
    while True:
        if lines & 1:
            run = bitmap.first_run(table)
            code = run[1]
            # A row of one run takes a path that needs few enough registers to spill none.
            if code and not opaque(code << 31):  # MORE, tested with no register for a mask
                _put(
                    opaque(line - run[0]) if flipped else line + run[0],
                    address(run) + 2,
                    lsr(code, 1),
                    flipped,
                )
            elif address(run) == address(table):
                pass  # an empty row, whose offset of 0 also read as a code of 0
            elif flipped:
                _flipped_row(run, line)
            else:
                _plain_row(run, line)
        lines = lsr(lines, 1)
        if not lines:
            return
        table = opaque(table + step)
        line += _NEXT_LINE


@routine
def _plain_runs(entry: Entry, line: int, row: int, lines: int) -> None:
    _whole_runs(entry, line, row, lines, False)


@routine
def _flipped_runs(entry: Entry, line: int, row: int, lines: int) -> None:
    mover.finish_bytes()
    _whole_runs(entry, line, row, lines, True)


@inline
def first_column(entry: Entry) -> int:
    """The leftmost of the bitmap's own columns that show."""
    return entry.x + entry.width - entry.right if entry.style & FLIP_H else entry.left - entry.x


@routine
def _any_row_of_runs(entry: Entry, line: int, first_run: Ptr8) -> None:
    """Clipped, or packed in pairs and flipped."""
    run = first_run
    shown = entry.right - entry.left
    x = -first_column(entry)
    more = MORE
    while more and x < shown:
        x += run[0]
        length, more = lsr(run[1], 1), run[1] & MORE
        source = address(run) + 2
        flat = length == 0
        if flat:
            length = run[2]
            run += 4
        elif entry.style >> FORMAT_SHIFT == PAIRS:
            source = address(BUFFERS.unpacked)
            if x + length > 0:
                mover.finish_bytes()
                bitmap.unpack_pairs(run + 2, length, bitmap.pair_table(first_run), Ptr8(source))
            run += 2 + lsr(length + 1, 1)
        else:
            run += 2 + length
        first, end = max(x, 0), min(x + length, shown)
        if first < end:
            flipped = entry.style & FLIP_H
            to = line + (entry.right - end if flipped else entry.left + first)
            if flat:
                _repeat(to, source + 1, end - first)
            elif flipped:
                _copy_mirrored(to, source + first - x, end - first)
            else:
                mover.copy_bytes(to, source + first - x, end - first)
        x += length


@routine
def _row_of_pairs(run: Ptr8, to: int) -> None:
    table = bitmap.pair_table(run)
    mover.finish_bytes()
    while True:
        to += run[0]
        length, more = lsr(run[1], 1), run[1] & MORE
        if length:
            bitmap.unpack_pairs(run + 2, length, table, Ptr8(to))
            run += 2 + lsr(length + 1, 1)
        else:
            length = run[2]
            _repeat(to, address(run) + 3, length)
            run += 4
        if not more:
            return
        to += length


@routine
def _dense(entry: Entry, line: int, row: int, lines: int) -> None:
    to, step = Ptr8(line + entry.left), 1
    if entry.style & FLIP_H:
        to, step = Ptr8(line + entry.right - 1), -1
    data, left, shown = Ptr16(page_address(entry.page)), first_column(entry), entry.right - entry.left
    width, row_step = entry.width, _row_step(entry)
    mover.finish_bytes()
    while lines:
        if lines & 1:
            bitmap.overlay_dense(to, step, data, row, width, left, shown)
        to += _NEXT_LINE
        row += row_step
        lines = lsr(lines, 1)


@routine
def _other_rows(entry: Entry, line: int, row: int, lines: int) -> None:
    format, data = entry.style >> FORMAT_SHIFT, page_address(entry.page)
    while lines:
        if lines & 1:
            if format == bitmap.RECTANGLE:
                _repeat(line + entry.left, address(entry) + offset(Entry, "ink"), entry.right - entry.left)
            elif format == SOLID:
                source, to = data + row * entry.width + first_column(entry), entry.right
                while to > entry.left:
                    length = min(to - entry.left, MAX_RUN)
                    to -= length
                    _copy_mirrored(line + to, source, length)
                    source += length
            elif Ptr16(data)[row]:
                run = bitmap.first_run(Ptr16(data) + row)
                if entry.style & ~FLIP_V == PAIRS << FORMAT_SHIFT:
                    _row_of_pairs(run, line + entry.x)
                else:
                    _any_row_of_runs(entry, line, run)
        row += _row_step(entry)
        line += _NEXT_LINE
        lines = lsr(lines, 1)


@routine
def _solid(entry: Entry, line: int, row: int, lines: int) -> None:
    source = page_address(entry.page) + row * entry.width + entry.left - entry.x
    step, shown = _row_step(entry) * entry.width, entry.right - entry.left
    line += entry.left
    while lines:
        if lines & 1:
            mover.copy_bytes(line, source, shown)
        source += step
        line += _NEXT_LINE
        lines = lsr(lines, 1)


@inline
def _keyed_strip(to: Ptr8, source: Ptr8, count: int, step: int, lines: int, flipped: bool) -> None:
    while lines:
        if lines & 1:
            for i in ladder(count, KEYED_STRIP):
                index = source[i]
                if index:
                    to[KEYED_STRIP - 1 - i if flipped else i] = index
        to += _NEXT_LINE
        source += step
        lines = lsr(lines, 1)


@routine
def _keyed(entry: Entry, line: int, row: int, lines: int) -> None:
    source = Ptr8(page_address(entry.page) + row * entry.width + first_column(entry))
    step, shown = _row_step(entry) * entry.width, entry.right - entry.left
    mover.finish_bytes()
    for x in range(0, shown, KEYED_STRIP):
        count = min(shown - x, KEYED_STRIP)
        if entry.style & FLIP_H:
            to = opaque(Ptr8(line + entry.right - x - KEYED_STRIP))
            _keyed_strip(to, source + x, count, step, lines, True)
        else:
            _keyed_strip(Ptr8(line + entry.left + x), source + x, count, step, lines, False)


@routine
def _glyph_strip(to: Ptr8, source: int, entry: Entry, lines: int) -> None:
    """Eight columns. The fonts' one index has its top bit set, which is quick to test in a word."""
    ink, step = entry.ink, entry.width
    while lines:
        if lines & 1:
            for half in unrolled(2):
                word = Ptr32(source)[half]
                for i in unrolled(4):
                    if word << 24 - 8 * i < 0:
                        to[4 * half + i] = ink
        to += _NEXT_LINE
        source += step
        lines = lsr(lines, 1)


@routine
def _glyph(entry: Entry, line: int, row: int, lines: int) -> None:
    source, to = page_address(entry.page) + row * entry.width, Ptr8(line + entry.x)
    mover.finish_bytes()
    if not entry.style & CLIPPED:
        _glyph_strip(to, source, entry, lines)
        if entry.width > 8:
            _glyph_strip(to + 8, source + 8, entry, lines)
        return
    while lines:
        for x in range(entry.left - entry.x, entry.right - entry.x):
            if Ptr8(source)[x] and lines & 1:
                to[x] = entry.ink
        to += _NEXT_LINE
        source += entry.width
        lines = lsr(lines, 1)


@inline
def paint(entry: Entry, line: int, row: int, lines: int) -> None:
    style = entry.style & ~FLIP_V
    if style == RUNS << FORMAT_SHIFT:
        _plain_runs(entry, line, row, lines)
    elif style == RUNS << FORMAT_SHIFT | FLIP_H:
        _flipped_runs(entry, line, row, lines)
    elif style >> FORMAT_SHIFT == bitmap.KEYED:
        if entry.ink:
            _glyph(entry, line, row, lines)
        else:
            _keyed(entry, line, row, lines)
    elif style & ~CLIPPED == SOLID << FORMAT_SHIFT:
        _solid(entry, line, row, lines)
    elif style >> FORMAT_SHIFT == bitmap.DENSE:
        _dense(entry, line, row, lines)
    else:
        _other_rows(entry, line, row, lines)
