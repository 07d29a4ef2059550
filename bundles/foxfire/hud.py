"""The bar at the top of the screen, and the messages."""

from fox import HEARTS
from scenery import WIDTH

import gfx

DARK, GOLD, WHITE = 177, 181, 191  # indexes

# Digits are written into these, since making a string would allocate.
_score = bytearray(b"00000")
_time = bytearray(b"00:00")


def show():
    gfx.hud(4)
    gfx.hud_text(55, 1, "SCORE", 2)


def put_digits(text, first, count, number):
    while count:
        count -= 1
        text[first + count] = 48 + number % 10
        number //= 10


def draw(fox):
    put_digits(_score, 0, 5, fox.score)
    put_digits(_time, 0, 2, fox.frames // 3600)
    put_digits(_time, 3, 2, fox.frames // 60 % 60)
    gfx.hud_text(35, 1, _time, 2)
    gfx.hud_text(68, 1, _score, 2)
    for heart in range(HEARTS):
        gfx.sprite(gfx.id("game/heart" if heart < fox.hearts else "game/heart_lost"), 14 + 24 * heart, 7)


def centred(y, text, ink=WHITE, size=2):
    gfx.print(WIDTH // 2 - 4 * size * len(text), y, text, size, ink)


def prompt(y, frames):
    if frames >= 30 and frames % 60 >= 20:
        gfx.rect(222, y - 6, 196, 28, DARK)
        centred(y, "PRESS START")


def panel(lines):
    height = 20 + 28 * len(lines)
    gfx.rect(152, 46, WIDTH - 304, height, GOLD)
    gfx.rect(154, 48, WIDTH - 308, height - 4, DARK)
    for number in range(len(lines)):
        centred(62 + 28 * number, lines[number], WHITE if number else GOLD)


def title(best):
    """A function that draws the title."""
    gfx.hud(0)
    record = f"BEST {best}" if best else ""

    def draw_title():
        gfx.sprite(gfx.id("landmarks/logo"), 138, 36)
        centred(150, "CARRY THE FLAME TO THE LIGHTHOUSE", DARK)
        centred(8, record, GOLD)
        centred(464, "LEFT AND RIGHT RUN    A JUMPS    DOWN DROPS    START PAUSES", size=1)

    return draw_title
