"""Keeps what is slow to make in the user's cache, under a name made from all that it depends on."""

import contextlib
import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from twinbeam.paths import cache_dir


def cached(kind: str, key: bytes, make: Callable[[], bytes], keep: int) -> bytes:
    """What `make` gave for this key. A process that adds an entry first cuts the kind down to `keep`."""
    name = os.path.join(cache_dir(), kind, hashlib.sha256(key).hexdigest()[:32])
    with contextlib.suppress(FileNotFoundError), open(name, "rb") as entry:  # pathlib would double the time
        return entry.read()
    path = Path(name)
    made = make()
    path.parent.mkdir(parents=True, exist_ok=True)
    _tidy(path.parent, keep)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(made)
    Path(file.name).replace(path)
    return made


@functools.cache
def version_of(*sources: Path) -> bytes:
    """For a key: it stands for the code that makes the entry."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


@functools.cache
def _tidy(folder: Path, keep: int) -> None:
    with contextlib.suppress(FileNotFoundError):  # another process may be tidying too
        if len(entries := list(folder.iterdir())) > keep:
            for old in sorted(entries, key=os.path.getmtime)[: -keep * 3 // 4]:
                old.unlink()
