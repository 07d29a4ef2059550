"""The pad's state, sampled once a frame."""

from kernel import I32, Record, kernel, region


class Buttons(Record):
    held: I32
    before: I32


BUTTONS = region(Buttons)


@kernel
def sample(down: int) -> None:
    BUTTONS.before, BUTTONS.held = BUTTONS.held, down


@kernel
def held(button: int) -> bool:
    return bool(BUTTONS.held & button)


@kernel
def pressed(button: int) -> bool:
    return bool(BUTTONS.held & ~BUTTONS.before & button)


@kernel
def released(button: int) -> bool:
    return bool(~BUTTONS.held & BUTTONS.before & button)
