"""The pad's state, sampled once a frame."""

from kernel import U8, U16, Array, Record, array, kernel, region
from rp2_game.checks import refuse_ints

_DEFAULT_DELAY = 18
_DEFAULT_RATE = 6


class Buttons(Record):
    held: U8
    before: U8
    repeating: U8
    # In frames; 0 stands for the default.
    delay: U16
    rate: U16
    waits: Array[U16] = array(8)  # until each button's next repeat


BUTTONS = region(Buttons)


@kernel
def sample(down: int) -> None:
    BUTTONS.before, BUTTONS.held = BUTTONS.held, down
    repeating = down & ~BUTTONS.before
    for bit in range(8):
        if repeating >> bit & 1:
            BUTTONS.waits[bit] = BUTTONS.delay if BUTTONS.delay else _DEFAULT_DELAY
        elif down >> bit & 1:
            BUTTONS.waits[bit] -= 1
            if not BUTTONS.waits[bit]:
                BUTTONS.waits[bit] = BUTTONS.rate if BUTTONS.rate else _DEFAULT_RATE
                repeating |= 1 << bit
    BUTTONS.repeating = repeating


@kernel
def held_now() -> int:
    return BUTTONS.held


@kernel
def set_repeat(delay_ms: int, rate_ms: int) -> None:
    # 3,932 / 65,536 frames a millisecond.
    BUTTONS.delay = max(delay_ms * 3932 + 0x8000 >> 16, 1)
    BUTTONS.rate = max(rate_ms * 3932 + 0x8000 >> 16, 1)


@kernel(otherwise=refuse_ints)
def repeat(button: int) -> bool:
    return bool(BUTTONS.repeating & button)


@kernel(otherwise=refuse_ints)
def held(button: int) -> bool:
    return bool(BUTTONS.held & button)


@kernel(otherwise=refuse_ints)
def pressed(button: int) -> bool:
    return bool(BUTTONS.held & ~BUTTONS.before & button)


@kernel(otherwise=refuse_ints)
def released(button: int) -> bool:
    return bool(~BUTTONS.held & BUTTONS.before & button)
