"""Steps along a row of bytes in 65536ths, by core 0's first interpolator, which no interrupt may use."""

from hal.interpolator import ACCUMULATOR, ADD_RAW, BASE, CONTROL, HIGHEST_BIT_SHIFT, POP_SUM, REGISTERS
from kernel import Ptr8, address, inline

_TOP_HALF = 16 | 15 << HIGHEST_BIT_SHIFT


@inline
def start(row: Ptr8, place: int, step: int) -> None:
    REGISTERS[CONTROL], REGISTERS[ACCUMULATOR], REGISTERS[BASE] = _TOP_HALF | ADD_RAW, place, step
    # The second lane adds nothing to the sum.
    REGISTERS[CONTROL + 1], REGISTERS[ACCUMULATOR + 1], REGISTERS[BASE + 1] = 0, 0, 0
    REGISTERS[BASE + 2] = address(row)


@inline
def take(row: Ptr8, place: int) -> Ptr8:
    """`row + (place >> 16)`, where `place` is one step further at each call."""
    return Ptr8(REGISTERS[POP_SUM])
