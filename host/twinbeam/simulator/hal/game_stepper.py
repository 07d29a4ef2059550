"""Steps along a row of bytes in 65536ths."""

from kernel import Ptr8, inline


@inline
def start(row: Ptr8, place: int, step: int) -> None:
    pass


@inline
def take(row: Ptr8, place: int) -> Ptr8:
    return row + (place >> 16)
