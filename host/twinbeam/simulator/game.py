"""A game's own modules, which can import what they could on the board and nothing else."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from twinbeam import chips
from twinbeam.compiler import KernelFault
from twinbeam.compiler.importer import Importer
from twinbeam.errors import GameCrashed
from twinbeam.packer.files import game_files
from twinbeam.simulator.stdlib import StandardLibrary
from twinbeam.simulator.watchdog import NeverFlips


class Game:
    def __init__(self, folder: Path, library: StandardLibrary, load_firmware: Callable[[str], Any]) -> None:
        self._folder = folder
        self._library = library
        self._load_firmware = load_firmware
        sources = {
            ".".join(name.with_suffix("").parts).removesuffix(".__init__"): folder / name
            for name in game_files(folder)
            if name.suffix == ".py"
        }
        sources["__main__"] = sources.pop("main")
        self._importer = Importer(sources, self._find, library.builtins)

    @property
    def variables(self) -> dict[str, Any]:
        """The globals of main.py."""
        main = self._importer.modules.get("__main__")
        return vars(main) if main else {}

    def module(self, name: str) -> Any:
        """A module that the game has imported, or one of the console's; None if there is none."""
        if name in chips.public_sources():
            return self._load_firmware(name)
        return self._importer.modules.get("__main__" if name == "main" else name)

    def _find(self, name: str) -> Any:
        return self._load_firmware(name) if name in chips.public_sources() else self._library.find(name)

    def run(self) -> None:
        try:
            self._importer.load("__main__")
        except SystemExit:
            pass
        except (Exception, NeverFlips) as error:
            raise GameCrashed(self._describe(error)) from error

    def _describe(self, error: BaseException) -> str:
        """The traceback, through the game's own lines only, unless the fault is the console's."""
        report = traceback.TracebackException.from_exception(error)
        if not isinstance(error, KernelFault):
            report.stack[:] = [
                line for line in report.stack if Path(line.filename).is_relative_to(self._folder)
            ]
        return "".join(report.format())
