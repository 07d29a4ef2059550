"""Word copies by the processor, for flash, which DMA must not read."""

from kernel import Ptr32, kernel, unrolled


@kernel
def copy(destination: int, source: int, length: int) -> None:
    """Copy `length` bytes, a multiple of four, between word-aligned addresses."""
    to, words = Ptr32(destination), Ptr32(source)
    for _ in range(length >> 4):
        for i in unrolled(4):
            to[i] = words[i]
        to += 4
        words += 4
    for i in range(length >> 2 & 3):
        to[i] = words[i]


@kernel
def clear(start: int, length: int) -> None:
    words = Ptr32(start)
    for i in range(length >> 2):
        words[i] = 0
