"""The options that `run` and `emulate` share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from twinbeam.errors import TwinbeamError
from twinbeam.player.buttons import parse_press

_CONTROLS = """In a window: arrows or WASD steer, Z or Space is A, X is B, Enter is START, Backspace is
SELECT, F11 fills the screen and Esc quits. Gamepads work as soon as they are plugged in."""


def add_play_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _CONTROLS
    parser.add_argument("game", metavar="GAME", type=Path, help="the folder that holds main.py")
    parser.add_argument("--frames", metavar="N", type=_picture_number, help="stop after picture N")
    parser.add_argument("--shot", metavar="FILE.png", type=_shot_path, help="save the last picture")
    parser.add_argument(
        "--press",
        metavar="BUTTON@FIRST[-LAST]",
        type=parse_press,
        action="append",
        default=[],
        help="hold a button while those pictures are made, counted from 1; repeatable",
    )


def game_folder(path: Path) -> Path:
    folder = path.parent if path.name == "main.py" else path
    if not folder.exists():
        raise TwinbeamError(f"{folder}: no such folder")
    if not (folder / "main.py").is_file():
        raise TwinbeamError(f"{folder} is not a game: a game is a folder with a main.py")
    return folder


def _picture_number(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _shot_path(text: str) -> Path:
    """Checked before playing, so that a long run is not wasted, nor a game's source overwritten."""
    path = Path(text)
    if path.suffix.lower() != ".png":
        raise ArgumentTypeError(f"{text!r} must end in .png")
    if not path.parent.is_dir():
        raise ArgumentTypeError(f"there is no folder {path.parent}")
    return path
