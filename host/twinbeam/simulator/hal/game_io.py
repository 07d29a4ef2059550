"""What the game chip's core 0 asks of the hardware."""

from twinbeam.simulator.board import BOARD

wait = BOARD.wait
report = BOARD.report


def buttons() -> int:
    return BOARD.buttons


def settled_buttons(held: int) -> int:
    return BOARD.buttons
