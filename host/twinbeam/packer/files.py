"""Which of a game's files the game itself can import or open."""

import os
from pathlib import Path, PurePosixPath

_PC_ONLY_FOLDERS = {"art", "tests", "__pycache__", "venv", "node_modules"}
_PC_ONLY_SUFFIXES = {
    *(".anim", ".solid"),
    *(".png", ".gif", ".bmp", ".jpg", ".jpeg", ".ase", ".aseprite", ".xcf", ".psd", ".ttf", ".bdf"),
    *(".pal", ".gpl", ".act", ".atlas", ".tmx", ".tsx", ".tmj", ".wav", ".md", ".uf2", ".zip", ".pyc"),
    ".replay",
    ".notes",
}


def _is_for_the_board(folder: Path, name: str) -> bool:
    path = PurePosixPath(name)
    is_test = name == "conftest.py" or (name.startswith("test_") and path.suffix == ".py")
    is_world = path.suffix == ".map" and (folder / f"{path.stem}-tiles.png").exists()
    return not (name.startswith(".") or path.suffix.lower() in _PC_ONLY_SUFFIXES or is_test or is_world)


def game_files(game: Path) -> list[PurePosixPath]:
    """All but the art, the tests, and what is hidden."""
    found = []
    for folder, inside, names in os.walk(game):
        inside[:] = [name for name in inside if name not in _PC_ONLY_FOLDERS and not name.startswith(".")]
        relative = PurePosixPath(Path(folder).relative_to(game).as_posix())
        found += [relative / name for name in names if _is_for_the_board(Path(folder), name)]
    return sorted(found)
