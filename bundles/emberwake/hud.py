"""The score, the shields, the boss's health, and messages."""

import look
from boss import boss
from player import MOST_SHIELDS, player

import gfx

WHITE, GOLD, BLACK, RED = 191, 120, 60, 135
_SHIELD, _LOST, _BOMB = gfx.id("game/shield"), gfx.id("game/shield_lost"), gfx.id("game/bomb")

_digits = bytearray(6)  # str(score) would make garbage in every frame
_message, _message_frames = b"", 0


def digits(number):
    for place in range(5, -1, -1):
        _digits[place] = 48 + number % 10
        number //= 10
    return _digits


def centred(y, text, ink=WHITE):
    x = look.WIDTH // 2 - 8 * len(text)
    gfx.print(x + 2, y + 2, text, 2, BLACK)
    gfx.print(x, y, text, 2, ink)


def announce(message):
    global _message, _message_frames
    _message, _message_frames = message, 140


def draw():
    global _message_frames
    gfx.print(14, 14, digits(player.score), 2, BLACK)
    gfx.print(12, 12, _digits, 2)
    for number in range(MOST_SHIELDS):
        gfx.sprite(_SHIELD if number < player.shields else _LOST, 608 - 20 * number, 10)
    for number in range(player.bombs):
        gfx.sprite(_BOMB, 608 - 20 * number, 34)
    if boss.active:
        gfx.rect(168, 14, 304, 10, BLACK)
        gfx.rect(170, 16, 300 * max(boss.health, 0) // boss.strength, 6, RED)
    if _message_frames:
        _message_frames -= 1
        centred(200, _message, GOLD)
