"""Errors that a command reports as one message, without a traceback."""


class TwinbeamError(Exception):
    """Something that the user can put right."""


class BundleError(TwinbeamError):
    """A game's files are broken or too large."""


class ToolMissing(TwinbeamError):
    """A toolchain is not installed; the message says what to install."""


class DeviceError(TwinbeamError):
    """A board is missing, or does not do what it should."""


class GameCrashed(TwinbeamError):
    """The game raised an exception; the message is its traceback."""
