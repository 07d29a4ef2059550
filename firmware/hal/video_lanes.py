"""Looks up a word's four bytes in a table of halfwords, by the calling core's two interpolators.

Each of their four lanes gives, in one cycle, the table's address plus twice one of the bytes.
"""

from kernel import U16, Array, Ptr16, Record, Register, address, array, inline, lsr, unrolled

_INTERPOLATORS = Register(0xD0000080)
_SECOND = 16
_ACCUMULATOR = 0
_BASE = 2
_PEEK = 8
_CONTROL = 11
_BITS_1_TO_8 = 1 << 5 | 8 << 10
_CROSS_INPUT = 1 << 16
# The lanes shift only to the right, so the first interpolator gets the word doubled.
_SHIFTS = (0, 8, 15, 23)


class Table(Record):
    halfwords: Array[U16] = array(1)


@inline
def _lane(number: int) -> int:
    return number // 2 * _SECOND + number % 2


@inline
def set_up(table: Table) -> None:
    for i in unrolled(4):
        _INTERPOLATORS[_CONTROL + _lane(i)] = _SHIFTS[i] | _BITS_1_TO_8 | i % 2 * _CROSS_INPUT
        _INTERPOLATORS[_BASE + _lane(i)] = address(table)


@inline
def load(word: int) -> None:
    _INTERPOLATORS[_SECOND + _ACCUMULATOR] = word
    _INTERPOLATORS[_ACCUMULATOR] = word << 1


@inline
def look_up(table: Table, word: int, byte: int, start: int) -> int:
    """The entry for that byte of the loaded word, counted from the offset in the top half of `start`."""
    return Ptr16(_INTERPOLATORS[_PEEK + _lane(byte)] + lsr(start, 16))[0]
