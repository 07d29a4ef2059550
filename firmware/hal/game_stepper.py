"""Steps along a row of bytes in 65536ths, by core 0's first interpolator, which no interrupt may use."""

from kernel import Ptr8, Register, address, inline

_INTERPOLATOR = Register(0xD0000080)
_ACCUMULATOR = 0
_BASE = 2
_POP_SUM = 7
_CONTROL = 11
_TOP_HALF = 16 | 15 << 10
_ADD_RAW = 1 << 18


@inline
def start(row: Ptr8, place: int, step: int) -> None:
    registers = _INTERPOLATOR
    registers[_CONTROL], registers[_ACCUMULATOR], registers[_BASE] = _TOP_HALF | _ADD_RAW, place, step
    # The second lane adds nothing to the sum.
    registers[_CONTROL + 1], registers[_ACCUMULATOR + 1], registers[_BASE + 1] = 0, 0, 0
    registers[_BASE + 2] = address(row)


@inline
def take(row: Ptr8, place: int) -> Ptr8:
    """`row + (place >> 16)`, where `place` is one step further at each call."""
    return Ptr8(_INTERPOLATOR[_POP_SUM])
