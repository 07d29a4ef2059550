"""The display list as core 0 writes it and core 1 reads it."""

from common.limits import HEIGHT, MAX_ENTRIES
from kernel import I16, I32, U8, U16, Array, Record, array

BAND_LINES = 8  # core 1 draws this many lines at a time


class Entry(Record):
    # The part that shows; `bottom` and `right` are one past it.
    top: U16
    bottom: U16
    left: U16
    right: U16
    x: I16  # of the whole bitmap
    row: U16  # the bitmap's row on line `top`
    width: U16
    page: U16
    style: U8  # see common/bitmap.py
    ink: U8  # if not 0, the index for every pixel that shows


class DisplayList(Record):
    count: I32
    doubled: I32
    crowded: I32  # whether `cutoffs` applies
    entries: Array[Entry] = array(MAX_ENTRIES)
    cutoffs: Array[U16] = array(HEIGHT)  # for each line, the first entry that has time to be drawn
