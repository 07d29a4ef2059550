"""RAM for the kernels of modules that not every game imports, taken from the game's heap."""

from uctypes import addressof

_blocks: list[bytearray] = []


def allocate(length: int) -> int:
    """The address of zeroed, word-aligned bytes that stay until the next reset."""
    _blocks.append(bytearray(length))
    return addressof(_blocks[-1])
