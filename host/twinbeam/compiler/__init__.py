"""The kernel compiler: one Python source as Thumb code, as host code and as plain CPython."""

from .errors import KernelError, KernelFault
from .memory import Memory
from .staging import Staged, assembly, stage
from .table import ModuleTable

__all__ = ["KernelError", "KernelFault", "Memory", "ModuleTable", "Staged", "assembly", "stage"]
