"""A sieve for boxes. The plane is cut into columns and rows, which repeat, and each knows the boxes on it.

Two boxes can overlap only if they share a column and a row. A box has a number, and is a bit in each strip.
"""

from kernel import I32, U8, Array, Ptr32, Record, array, inline, lsr, routine, unrolled

BOXES = 32  # to one `Strips`
_STRIPS = 32
_SHIFT = 4  # from a pixel to its strip


class Strips(Record):
    columns: Array[I32] = array(_STRIPS)
    rows: Array[I32] = array(_STRIPS)
    changed: I32  # the boxes that have to be entered again
    top_slot: I32  # for `pairs`
    slots: Array[U8] = array(BOXES)  # whose they are


@inline
def first_strip(start: int) -> int:
    return start >> _SHIFT


@inline
def last_strip(start: int, length: int) -> int:
    """Never so far that one comes twice."""
    return first_strip(start) + min(start % (1 << _SHIFT) + length - 1 >> _SHIFT, _STRIPS - 1)


@routine
def clear(strips: Strips) -> None:
    for i in range(_STRIPS):
        strips.columns[i], strips.rows[i] = 0, 0
    strips.changed, strips.top_slot = 0, 0


@inline
def enter(axis: Ptr32, first: int, last: int, bit: int) -> None:
    while True:
        axis[first % _STRIPS] |= bit
        if first == last:
            return
        first += 1


@inline
def boxes_on(axis: Ptr32, first: int, last: int) -> int:
    boxes = axis[first % _STRIPS]
    while first != last:
        first += 1
        boxes |= axis[first % _STRIPS]
    return boxes


@inline
def lowest(boxes: int) -> int:
    """The number of the lowest bit that is set."""
    number = 0
    for i in unrolled(5):
        if not boxes << 32 - (16 >> i):
            boxes, number = lsr(boxes, 16 >> i), number + (16 >> i)
    return number
