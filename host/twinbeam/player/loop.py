"""Steps a console until the game, the player or `--frames` stops it."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from twinbeam.errors import GameCrashed, TwinbeamError
from twinbeam.picture import Picture, save_png
from twinbeam.player.buttons import held_during
from twinbeam.player.replay import Replay

if TYPE_CHECKING:
    from twinbeam.player.window import Window


class Playable(Protocol):
    """What the simulator and the emulator both offer."""

    @property
    def picture(self) -> Picture: ...

    @property
    def frame(self) -> int: ...

    @property
    def faults(self) -> list[str]: ...

    def step(self, buttons: int = 0) -> bool: ...

    def report(self) -> str: ...


def play(console: Playable, options: Namespace, window_title: str | None) -> int:
    """Returns the exit code. However the run ends, it leaves its report and its screenshot."""
    recording = Replay()
    try:
        if window_title is None:
            _run(console, options, None, recording)
        else:
            os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # Standard output is the game's alone.
            from twinbeam.player.window import Window

            with closing(Window(window_title)) as window:
                _run(console, options, window, recording)
    except GameCrashed as crash:
        _tell(str(crash))
        return 1
    finally:
        _tell(console.report())
        _tell("\n".join(console.faults))
        if options.shot:
            _save(partial(save_png, console.picture), options.shot)
        if options.record:
            _save(recording.write, options.record)
    return 1 if console.faults else 0


def _run(console: Playable, options: Namespace, window: "Window | None", recording: Replay) -> None:
    replay = options.replay or Replay()
    last = options.frames or (replay.frames if options.replay and not window else None)
    while last is None or console.frame < last:
        buttons = held_during(console.frame + 1, options.press) | replay.held_during(console.frame + 1)
        if window:
            buttons |= window.poll()
            if window.dismissed:
                return
        recording.add(buttons)
        if not console.step(buttons):
            if window:
                window.linger(console.picture)
            return
        if window:
            if samples := getattr(console, "samples", None):  # the emulator is too slow to listen to
                window.speakers.play(samples())
            window.show(console.picture)


def _tell(message: str) -> None:
    if message:
        sys.stdout.flush()  # Keeps the game's last words before ours when both go to one file.
        print(message.rstrip("\n"), file=sys.stderr)


def _save(write: Callable[[Path], None], path: Path) -> None:
    try:
        write(path)
    except OSError as error:
        raise TwinbeamError(f"cannot write {path}: {error.strerror}") from None
