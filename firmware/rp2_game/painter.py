"""The sprite kernels: one entry's rows into one band of lines.

Pixels move by DMA, one a cycle, while the core reads the next run. DMA cannot go backwards, so a flipped
run is first reversed into a buffer, a word at a time.

Each kernel takes the address of x = 0 on its first line, the bitmap's row there, and `lines`, a bit for
each line from that one down, set where it is to draw.
"""

from common.bitmap import (
    CLIPPED,
    FLAT,
    FLIP_H,
    FLIP_V,
    FORMAT_SHIFT,
    KEYED,
    MAX_RUN,
    MORE,
    PAIRS,
    RUNS,
    SOLID,
    pair_table,
    unpack_pairs,
)
from common.costs import KEYED_STRIP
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
    opaque,
    region,
    routine,
    size,
    swap_bytes,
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


@inline
def _reversed(source: int, length: int) -> int:
    """The address of a mirrored copy of at most MAX_RUN pixels."""
    side = BUFFERS.side ^ _RUN_BYTES
    BUFFERS.side = side
    words, out = Ptr32(source & ~3), opaque(Ptr32(address(BUFFERS.reversed) + side))
    span = (source & 3) + length
    for i in ladder(lsr(span + 3, 2), _RUN_WORDS):
        out[_RUN_WORDS - 1 - i] = swap_bytes(words[i])
    return address(out) + _RUN_BYTES - span


@routine
def _copy_reversed(to: int, source: int, length: int) -> None:
    mover.copy_bytes(mover.CORE_1, to, _reversed(source, length), length)


@inline
def _row_step(entry: Entry) -> int:
    return 1 - (entry.style & FLIP_V)


@inline
def _whole_runs(entry: Entry, line: int, row: int, lines: int, flipped: bool) -> None:
    data = page_address(entry.page)
    table, step = Ptr16(data + 2) + row, _row_step(entry)
    line += entry.x + (entry.width if flipped else 0)
    while lines:
        if lines & 1:
            run, to = Ptr8(data + table[0] * 2), line
            while True:
                head, tail = run[0], run[1]
                length = lsr(tail, 1)
                run += 2
                to += -(lsr(head, 1) + length) if flipped else lsr(head, 1)
                if head & FLAT:
                    if length:
                        mover.repeat_byte(mover.CORE_1, to, address(run), length)
                    run += 1
                else:
                    if flipped:
                        _copy_reversed(to, address(run), length)
                    else:
                        mover.copy_bytes(mover.CORE_1, to, address(run), length)
                    run += length
                if not tail & MORE:
                    break
                to += 0 if flipped else length
        table += step
        line += _NEXT_LINE
        lines = lsr(lines, 1)


@routine
def _plain_runs(entry: Entry, line: int, row: int, lines: int) -> None:
    _whole_runs(entry, line, row, lines, False)


@routine
def _flipped_runs(entry: Entry, line: int, row: int, lines: int) -> None:
    _whole_runs(entry, line, row, lines, True)


@inline
def first_column(entry: Entry) -> int:
    """The leftmost of the bitmap's own columns that show."""
    return entry.x + entry.width - entry.right if entry.style & FLIP_H else entry.left - entry.x


@routine
def _any_row_of_runs(entry: Entry, line: int, run: Ptr8) -> None:
    """Clipped, packed in pairs, or both."""
    shown = entry.right - entry.left
    x = -first_column(entry)
    more = MORE
    while more and x < shown:
        flat, length, more = run[0] & FLAT, lsr(run[1], 1), run[1] & MORE
        x += lsr(run[0], 1)
        source = address(run) + 2
        if flat:
            run += 3
        elif entry.style >> FORMAT_SHIFT == PAIRS:
            source = address(BUFFERS.unpacked)
            mover.finish(mover.CORE_1)
            run = unpack_pairs(run + 2, length, pair_table(page_address(entry.page)), Ptr16(source))
        else:
            run += 2 + length
        first, end = max(x, 0), min(x + length, shown)
        if first < end:
            flipped = entry.style & FLIP_H
            to = line + (entry.right - end if flipped else entry.left + first)
            if flat:
                mover.repeat_byte(mover.CORE_1, to, source, end - first)
            elif flipped:
                _copy_reversed(to, source + first - x, end - first)
            else:
                mover.copy_bytes(mover.CORE_1, to, source + first - x, end - first)
        x += length


@routine
def _other_rows(entry: Entry, line: int, row: int, lines: int) -> None:
    format, data = entry.style >> FORMAT_SHIFT, page_address(entry.page)
    while lines:
        if lines & 1:
            if format != SOLID:
                _any_row_of_runs(entry, line, Ptr8(data + Ptr16(data + 2)[row] * 2))
            else:
                source, to = data + row * entry.width + first_column(entry), entry.right
                while to > entry.left:
                    length = min(to - entry.left, MAX_RUN)
                    to -= length
                    _copy_reversed(line + to, source, length)
                    source += length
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
            mover.copy_bytes(mover.CORE_1, line, source, shown)
        source += step
        line += _NEXT_LINE
        lines = lsr(lines, 1)


@routine
def _rectangle(entry: Entry, line: int, lines: int) -> None:
    ink, shown = address(entry) + size(Entry) - 1, entry.right - entry.left
    line += entry.left
    while lines:
        if lines & 1:
            mover.repeat_byte(mover.CORE_1, line, ink, shown)
        line += _NEXT_LINE
        lines = lsr(lines, 1)


@inline
def _keyed_strip(to: Ptr8, source: Ptr8, count: int, step: int, lines: int, flipped: bool, ink: int) -> None:
    while lines:
        if lines & 1:
            for i in ladder(count, KEYED_STRIP):
                index = source[i]
                if index:
                    to[KEYED_STRIP - 1 - i if flipped else i] = ink if ink else index
        to += _NEXT_LINE
        source += step
        lines = lsr(lines, 1)


@routine
def _keyed(entry: Entry, line: int, row: int, lines: int) -> None:
    source = Ptr8(page_address(entry.page) + row * entry.width + first_column(entry))
    step, shown = _row_step(entry) * entry.width, entry.right - entry.left
    mover.finish(mover.CORE_1)
    for x in range(0, shown, KEYED_STRIP):
        count, ink = min(shown - x, KEYED_STRIP), entry.ink
        if entry.style & FLIP_H:
            to = opaque(Ptr8(line + entry.right - x - KEYED_STRIP))
            _keyed_strip(to, source + x, count, step, lines, True, 0)
        elif ink:
            _keyed_strip(Ptr8(line + entry.left + x), source + x, count, step, lines, False, ink)
        else:
            _keyed_strip(Ptr8(line + entry.left + x), source + x, count, step, lines, False, 0)


@inline
def paint(entry: Entry, line: int, row: int, lines: int) -> None:
    style = entry.style & ~FLIP_V
    format = style >> FORMAT_SHIFT
    if style == RUNS << FORMAT_SHIFT:
        _plain_runs(entry, line, row, lines)
    elif style == RUNS << FORMAT_SHIFT | FLIP_H:
        _flipped_runs(entry, line, row, lines)
    elif format == KEYED:
        _keyed(entry, line, row, lines)
    elif style & ~CLIPPED == SOLID << FORMAT_SHIFT:
        _solid(entry, line, row, lines)
    elif format > PAIRS:
        _rectangle(entry, line, lines)
    else:
        _other_rows(entry, line, row, lines)
