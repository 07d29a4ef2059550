"""Reads flash in the background. A plain DMA read of flash would stall every channel; XIP_STREAM does not."""

from hal import dma
from kernel import Register, barrier, inline

_XIP = Register(0x14000000)
_STATUS = 2
_FIFO_EMPTY = 2
_ADDRESS = 5
_COUNT = 6
_FIFO = 7
_FAST_FIFO = 0x50400000
_PACE = 37 << dma.PACE_SHIFT


@inline
def start(to: int, source: int, words: int) -> None:
    barrier()
    _XIP[_ADDRESS], _XIP[_COUNT] = source, words
    dma.set_up(dma.STREAM, _FAST_FIFO, to, words, dma.WORDS | dma.STEP_WRITE | _PACE, dma.STREAM)
    dma.channel(dma.STREAM)[dma.WRITE_AND_GO] = to


@inline
def busy() -> bool:
    return dma.busy(dma.STREAM)


@inline
def cancel() -> None:
    _XIP[_COUNT] = 0
    dma.abort(dma.STREAM)
    drained = 0
    while not _XIP[_STATUS] & _FIFO_EMPTY:
        drained |= _XIP[_FIFO]
