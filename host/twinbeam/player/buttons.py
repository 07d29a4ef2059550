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


def parse_buttons(text: str) -> int:
    """Names in any case, between blanks, commas, `+` or `|`."""
    names = set(re.findall(r"[^\s,+|]+", text.upper()))
    if unknown := names - Button.__members__.keys():
        raise ValueError(f"no button {min(unknown)}; the pad has {', '.join(Button.__members__)}")
    return sum(Button[name] for name in names)


def parse_press(text: str) -> Press:
    match = re.fullmatch(r"(\w+)@(\d+)(?:-(\d+))?", text.strip().upper())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not BUTTON@FIRST[-LAST], such as A@10 or RIGHT@1-60")
    try:
        button = Button(parse_buttons(match[1]))
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    first, last = int(match[2]), int(match[3] or match[2])
    if not 1 <= first <= last:
        raise ArgumentTypeError(f"in {text!r}, pictures count from 1 and LAST cannot come before FIRST")
    return Press(button, range(first, last + 1))


def held_during(picture: int, presses: list[Press]) -> int:
    return sum({press.button for press in presses if picture in press.pictures})
