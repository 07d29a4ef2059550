"""Runs the game from its folder rather than from flash."""

from twinbeam.simulator.board import BOARD


def start() -> None:
    """The console drives the link."""


def run(code: int, length: int) -> str:
    BOARD.run_game()
    return ""  # a crash is raised instead
