"""The pad's state, sampled once a frame."""

from kernel import I32, Record, kernel, region
from rp2_game.checks import refuse_ints


class Buttons(Record):
    held: I32
    before: I32


BUTTONS = region(Buttons)


@kernel
def sample(down: int) -> None:
    BUTTONS.before, BUTTONS.held = BUTTONS.held, down


@kernel(otherwise=refuse_ints)
def held(button: int) -> bool:
    return bool(BUTTONS.held & button)


@kernel(otherwise=refuse_ints)
def pressed(button: int) -> bool:
    return bool(BUTTONS.held & ~BUTTONS.before & button)


@kernel(otherwise=refuse_ints)
def released(button: int) -> bool:
    return bool(~BUTTONS.held & BUTTONS.before & button)
