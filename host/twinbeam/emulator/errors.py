"""What can go wrong on the emulated chips."""

from ..errors import TwinbeamError


class EmulatorError(TwinbeamError):
    """The emulator cannot do what was asked."""


class EmulatorTimeout(EmulatorError):
    """Something did not happen within its limit of emulated time."""


class ReplError(EmulatorError):
    """Code sent to MicroPython raised; the message is its traceback."""


class SignalError(EmulatorError):
    """The VGA pins break the timing that a monitor expects."""


class ChipFault(EmulatorError):
    """A chip crashed or broke a rule. `core` and `pc` are None when no core did it."""

    def __init__(self, message: str, kind: str, chip: str, core: int | None, pc: int | None) -> None:
        super().__init__(message)
        self.kind = kind
        self.chip = chip
        self.core = core
        self.pc = pc
