"""What the game chip's core 0 asks of the hardware."""

import sys

from common import pins
from hal.registers import GPIO_IN, SIO
from kernel import kernel, wait_for_event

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


def report(message: str) -> None:
    sys.stdout.write(_RED + message + _PLAIN)
