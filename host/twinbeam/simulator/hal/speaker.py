"""The simulated speaker is always on, and nothing interrupts the game."""

from kernel import inline


@inline
def is_on() -> bool:
    return True


@inline
def hold() -> None:
    pass


@inline
def release() -> None:
    pass
