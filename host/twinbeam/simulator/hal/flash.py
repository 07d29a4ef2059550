"""The simulated NOR flash."""

from twinbeam.simulator.board import BOARD


def size() -> int:
    return len(BOARD.nor.cells)


def erase(offset: int) -> None:
    BOARD.nor.erase(offset)


def program(offset: int, pages: bytes | bytearray | memoryview) -> None:
    BOARD.nor.program(offset, bytes(pages))
