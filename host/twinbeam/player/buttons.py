"""The pad's buttons, and presses scripted on the command line."""

import re
from argparse import ArgumentTypeError
from enum import IntEnum
from typing import NamedTuple


class Button(IntEnum):
    UP = 1
    DOWN = 2
    LEFT = 4
    RIGHT = 8
    A = 16
    B = 32
    START = 64
    SELECT = 128


class Press(NamedTuple):
    button: Button
    pictures: range


def parse_press(text: str) -> Press:
    match = re.fullmatch(r"(\w+)@(\d+)(?:-(\d+))?", text.strip().upper())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not BUTTON@FIRST[-LAST], such as A@10 or RIGHT@1-60")
    if match[1] not in Button.__members__:
        raise ArgumentTypeError(f"no button {match[1]}; the pad has {', '.join(Button.__members__)}")
    first, last = int(match[2]), int(match[3] or match[2])
    if not 1 <= first <= last:
        raise ArgumentTypeError(f"in {text!r}, pictures count from 1 and LAST cannot come before FIRST")
    return Press(Button[match[1]], range(first, last + 1))


def held_during(picture: int, presses: list[Press]) -> int:
    return sum({press.button for press in presses if picture in press.pictures})
