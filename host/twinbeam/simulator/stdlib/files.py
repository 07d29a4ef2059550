"""`open` and `os`: the game's folder as the read-only file system that it is on the board."""

import errno
import os
import posixpath
import stat
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, NoReturn

MOUNT_POINT = "/rom"


def _error(code: int, path: str) -> OSError:
    return OSError(code, os.strerror(code), path)


class Files:
    sep = "/"

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._directory = MOUNT_POINT

    def _absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self._directory, path))

    def _find(self, path: str) -> Path:
        on_board = PurePosixPath(self._absolute(path))
        if on_board.is_relative_to(MOUNT_POINT):
            found = self._folder / on_board.relative_to(MOUNT_POINT)
            if found.exists():
                return found
        raise _error(errno.ENOENT, path)

    def open(self, file: str, mode: str = "r", buffering: int = -1, encoding: str | None = None) -> IO[Any]:
        if set(mode) & set("wax+"):
            raise _error(errno.EROFS, file)
        if "b" in mode:
            return self._find(file).open("rb")
        return self._find(file).open(encoding="utf-8", newline="\n")  # The board translates no line ends.

    def getcwd(self) -> str:
        return self._directory

    def chdir(self, path: str, /) -> None:
        if not self._find(path).is_dir():
            raise _error(errno.ENOENT, path)
        self._directory = self._absolute(path)

    def listdir(self, path: str = "", /) -> list[str]:
        return sorted(os.listdir(self._find(path)))

    def ilistdir(self, path: str = "", /) -> Iterator[tuple[str, int, int, int]]:
        for name in self.listdir(path):
            status = self.stat(posixpath.join(path, name))
            yield name, status[stat.ST_MODE], 0, status[stat.ST_SIZE]

    def stat(self, path: str, /) -> tuple[int, ...]:
        found = self._find(path)
        kind, size = (stat.S_IFDIR, 0) if found.is_dir() else (stat.S_IFREG, found.stat().st_size)
        return kind, 0, 0, 0, 0, 0, size, 0, 0, 0

    def remove(self, path: str, /, *_: str) -> NoReturn:
        raise _error(errno.EROFS, path)

    mkdir = rename = rmdir = unlink = remove

    def urandom(self, count: int, /) -> bytes:
        return os.urandom(count)
