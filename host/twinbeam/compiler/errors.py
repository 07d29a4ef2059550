"""What goes wrong with kernels."""

from twinbeam.errors import TwinbeamError


class KernelError(TwinbeamError):
    """Source that is outside the kernel language."""


class KernelFault(Exception):
    """A running kernel did what would corrupt or crash a chip."""
