"""`twinbeam new`."""

import shlex
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from twinbeam.errors import TwinbeamError
from twinbeam.paths import BUNDLES

STARTER = BUNDLES / "starter"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", type=Path, help="a new or empty folder for the game")


def main(options: Namespace) -> int:
    folder: Path = options.name
    try:
        # Hidden files such as .git or .venv may be there; the starter has none.
        if folder.exists() and not (folder.is_dir() and not any(folder.glob("[!.]*"))):
            raise TwinbeamError(f"{folder} exists and is not an empty folder; nothing was written")
        for source in STARTER.rglob("*"):
            inside = source.relative_to(STARTER)
            if source.is_file() and not any(part.startswith((".", "__")) for part in inside.parts):
                (folder / inside).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / inside)  # not the modes: an install may be read-only
    except OSError as error:
        raise TwinbeamError(f"cannot write {error.filename}: {error.strerror}") from None
    name = shlex.quote(str(folder))
    print(f"Made {folder}. Edit {folder / 'main.py'} while it runs: it restarts when you save.\n")
    print(f"    twinbeam run {name}\n    pytest {name}")
    return 0
