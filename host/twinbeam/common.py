"""The firmware's declarations that the PC shares, such as limits and flash formats."""

import functools
from importlib import import_module
from typing import TYPE_CHECKING

from twinbeam.chips import modules_in
from twinbeam.compiler import Memory, ModuleTable
from twinbeam.paths import FIRMWARE

if TYPE_CHECKING:
    from common import bitmap as bitmap
    from common import cells as cells
    from common import clock as clock
    from common import costs as costs
    from common import detour as detour
    from common import flash_map as flash_map
    from common import font as font
    from common import game_image as game_image
    from common import limits as limits
    from common import link as link
    from common import motion_assets as motion_assets
    from common import pins as pins
    from common import score as score
    from common import serial_line as serial_line
    from common import sound as sound
    from common import typeface as typeface


@functools.cache
def _table() -> ModuleTable:
    return ModuleTable(modules_in(FIRMWARE / "common", "common"), Memory(), "python", import_module)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name != "kernel" and f"common.{name}" not in _table().sources:
            raise AttributeError(name)
        return _table().load(name if name == "kernel" else f"common.{name}")
