"""Copies within RAM, by DMA. A copy runs forwards, and may still be under way until `finish`.

Each of a chip's three threads of control has its own mover, whose copies happen in order.
No length may be 0.
"""

from hal import dma
from kernel import I32, Record, address, barrier, inline, region

CORE_0 = 6
CORE_1 = 7
INTERRUPT = 8


class Zero(Record):
    word: I32


ZERO = region(Zero)


@inline
def finish(mover: int) -> None:
    while dma.busy(mover):
        pass
    barrier()


@inline
def _start(mover: int, to: int, source: int, count: int, control: int) -> None:
    registers = dma.channel(mover)
    finish(mover)
    registers[dma.READ], registers[dma.WRITE], registers[dma.COUNT] = source, to, count
    registers[dma.CONTROL_AND_GO] = (
        dma.ENABLE | dma.UNPACED | dma.STEP_WRITE | mover << dma.CHAIN_SHIFT | control
    )


@inline
def copy_bytes(mover: int, to: int, source: int, count: int) -> None:
    _start(mover, to, source, count, dma.STEP_READ)


@inline
def repeat_byte(mover: int, to: int, source: int, count: int) -> None:
    _start(mover, to, source, count, 0)


@inline
def copy_words(mover: int, to: int, source: int, count: int) -> None:
    _start(mover, to, source, count, dma.WORDS | dma.STEP_READ)


@inline
def clear_words(mover: int, to: int, count: int) -> None:
    _start(mover, to, address(ZERO), count, dma.WORDS)
