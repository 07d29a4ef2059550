"""Chooses what the console does at power-on."""

from common.flash_map import FLASH, GAME_HEADER
from common.game_image import GameHeader
from hal import game, game_io
from rp2_game import buttons, library

_SELECT = 128


def play() -> None:
    header = GameHeader(FLASH + GAME_HEADER)
    buttons.sample(game_io.buttons())
    game.run(FLASH + header.code, header.code_bytes)


def launch() -> None:
    if game_io.buttons() == _SELECT:
        return
    if library.has_game():
        play()
    else:
        from rp2_game import test_card

        test_card.show()
