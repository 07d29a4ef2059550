"""The console draws the pictures while this chip's core 0 waits."""

from twinbeam.simulator.board import BOARD

draw_picture = BOARD.wait


def start() -> None:
    """The console drives the link."""
