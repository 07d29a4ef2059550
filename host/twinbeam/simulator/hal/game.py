"""Runs the game from its folder rather than from flash."""

from twinbeam.simulator.board import BOARD


def start() -> None:
    """The console drives the link."""


def run(code: int, length: int) -> None:
    BOARD.run_game()
