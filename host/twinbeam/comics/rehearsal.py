"""Finds a game's comics, however its code builds them, by playing its first seconds in the simulator."""

import contextlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twinbeam.errors import GameCrashed
from twinbeam.packer.bundle import PackedBundle
from twinbeam.packer.files import game_files
from twinbeam.packer.image import GameImage
from twinbeam.simulator.console import Console

Table = dict[str, Any]

_FRAMES = 300
_UNTOUCHED = 30  # frames, before the buttons that get past a title screen are tried
_TAPS = ("START", "A")
_TAP_FRAMES = 4  # held for half of them
_MOST_STARTS = 16  # a game may play its comic again and again
_NESTING = 2  # of the lists and dicts in which a global may keep comics
_MENTION = re.compile(rb"""["']sequences["']\s*:|\bsequences\s*=\s*[\[(]""")


@dataclass(frozen=True)
class Found:
    data: Table
    options: Table
    mistake: str  # what validation says of it


class Rehearsal:
    """Afterwards `library` gives the console's modules, with the Settings that the game left."""

    def __init__(self, console: Console, folder: Path) -> None:
        self.console = console
        self.comics: list[Found] = []
        self._panels = console.firmware("panels")
        self._starts = 0
        new = self._panels.new

        def record(comic: Table, opts: Table | None = None, **options: object) -> Any:
            self._note(comic, dict(opts or {}, **options))
            return new(comic, opts, **options)

        self._panels.new, self._panels.start = record, self._start
        with contextlib.suppress(GameCrashed):  # the real run will show it
            while console.frame < _FRAMES and console.step(self._buttons()):
                pass
        # From here on it is we who call, and the display runs while a call waits.
        console.firmware("hal.game_io").wait = console.run_frame
        names = [name for name in game_files(folder) if name.suffix == ".py"]
        for name in names:
            module = console.module(".".join(name.with_suffix("").parts).removesuffix(".__init__"))
            self._search(vars(module) if module else {}, _NESTING + 1)
        mentions = sum(len(_MENTION.findall((folder / name).read_bytes())) for name in names)
        self.found_all = 0 < len(self.comics) >= mentions

    def _buttons(self) -> int:
        tap, phase = divmod(self.console.frame - _UNTOUCHED, _TAP_FRAMES)
        is_held = tap >= 0 and phase < _TAP_FRAMES // 2
        return int(getattr(self.console.firmware("pad"), _TAPS[tap % len(_TAPS)])) if is_held else 0

    def library(self, name: str) -> Any:
        return self.console.firmware(f"panels.{name}")

    def _start(self, comic: Table, opts: Table | None = None, **options: object) -> tuple[str, None]:
        self._note(comic, dict(opts or {}, **options))
        self._starts += 1
        if self._starts == _MOST_STARTS:
            raise SystemExit
        return "finished", None

    def _note(self, comic: Table, options: Table) -> None:
        if not any(known.data == comic and known.options == options for known in self.comics):
            try:
                self._panels.validate(comic)
                self.library("schema").validate_options(options, comic)
                mistake = ""
            except ValueError as error:
                mistake = str(error)
            self.comics.append(Found(comic, options, mistake))

    def _search(self, value: object, depth: int) -> None:
        """For comics that the game keeps for later."""
        if isinstance(value, dict) and isinstance(value.get("sequences"), list | tuple):
            is_comic = any(isinstance(part, dict) and "panels" in part for part in value["sequences"])
            if is_comic and not any(known.data == value for known in self.comics):
                self._note(value, {})
        elif depth and isinstance(value, dict | list | tuple):
            for inner in value.values() if isinstance(value, dict) else value:
                self._search(inner, depth - 1)


@contextlib.contextmanager
def rehearse(folder: Path, art: PackedBundle) -> Iterator[Rehearsal]:
    """Nothing that the game prints or saves is kept."""
    image = GameImage(art, b"")
    flash_bytes = max(1 << image.end.bit_length(), 2 << 20)
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
        Console(folder, flash_bytes, image=image) as console,
    ):
        yield Rehearsal(console, folder)
