"""What the game chip's core 0 asks of the hardware."""

import sys

from common import pins
from hal.registers import GPIO_IN, SIO
from kernel import Register, kernel, wait_for_event

_MICROSECONDS = Register(0x40054028)  # the timer's TIMERAWL
_SETTLING_US = 250

# The console's own messages are red, in a spelling of red that tells them from a game's output.
_RED = "\x1b[0;0;31m"
_PLAIN = "\x1b[0;0m"


@kernel
def wait() -> None:
    """Sleep until the next vertical blanking, or less."""
    wait_for_event()


@kernel
def buttons() -> int:
    return ~SIO[GPIO_IN] >> pins.FIRST_BUTTON & 0xFF


@kernel
def settled_buttons(held: int) -> int:
    """`held`, with the changes that last. A button that is bouncing waits for the next frame."""
    changed, start = buttons() ^ held, _MICROSECONDS[0]
    while changed and _MICROSECONDS[0] - start < _SETTLING_US:
        changed &= buttons() ^ held
    return held ^ changed


def report(message: str) -> None:
    sys.stdout.write(_RED + message + _PLAIN)
