"""Changes a game's files all together or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import SoftFileLock, Timeout

from twinbeam.errors import BundleError

_LONGEST_WAIT = 120  # seconds


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(exist_ok=True)
        undo.callback(_remove_if_empty, missing)


class Changes:
    """New files wait in a hidden folder of the game until `apply`."""

    def __init__(self, game: Path, scratch: Path, undo: ExitStack) -> None:
        self.game, self._scratch, self._undo = game, scratch, undo
        self.written: dict[str, Path] = {}
        self.removed: set[str] = set()

    def target(self, name: str) -> Path:
        path = self.game / name
        if path.is_dir() or not path.resolve().is_relative_to(self.game.resolve()):
            raise BundleError(f"{path} is a folder, or leads outside the game's folder")
        return path

    def write(self, name: str) -> Path:
        """Where to write the file that will have this name."""
        self.target(name)
        path = self.written[name] = self._scratch / "new" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def apply(self) -> None:
        for number, name in enumerate(sorted(self.removed | self.written.keys())):
            target, new, old = self.target(name), self.written.get(name), self._scratch / str(number)
            if target.exists():
                if new and new.read_bytes() == target.read_bytes():
                    continue
                shutil.copy2(target, old)
                self._undo.callback(os.replace, old, target)
            else:
                _make_folder(target.parent, self._undo)
                self._undo.callback(target.unlink, missing_ok=True)
            if new:
                os.replace(new, target)
            else:
                target.unlink(missing_ok=True)


@contextmanager
def _turn(game: Path) -> Iterator[None]:
    """A soft lock, since the others leave their file behind."""
    try:
        with SoftFileLock(game / ".importing", timeout=_LONGEST_WAIT):
            yield
    except Timeout as error:
        raise BundleError(
            f"another import is changing {game}; if none is, delete {error.lock_file}"
        ) from None


@contextmanager
def changing(game: Path) -> Iterator[Changes]:
    """Any exception puts the folder back as it was. A second import into the same game waits its turn."""
    with ExitStack() as created:
        _make_folder(game, created)
        with (
            _turn(game),
            tempfile.TemporaryDirectory(prefix=".import-", dir=game) as scratch,
            ExitStack() as undo,
        ):
            yield Changes(game, Path(scratch), undo)
            undo.pop_all()
        created.pop_all()
