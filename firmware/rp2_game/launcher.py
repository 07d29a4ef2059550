"""Chooses what the console does at power-on."""

from common.flash_map import FLASH, GAME, GAME_HEADER, LARGEST_FLASH_BYTES, PICO_FLASH_BYTES
from common.game_image import GAME_FORMAT, GAME_MAGIC, GameHeader
from hal import game, game_io
from kernel import view
from rp2_game import buttons

_SELECT = 128


def play() -> None:
    header = GameHeader(FLASH + GAME_HEADER)
    buttons.sample(game_io.buttons())
    traceback = game.run(FLASH + header.code, header.code_bytes)
    if traceback:
        from rp2_game import report, screens

        screens.show_error("THE GAME HAS CRASHED", report.without_firmware(traceback))


def objection() -> str:
    """Why the flash holds nothing to play, if so. A UF2 cut short can leave half a game under a header."""
    from binascii import crc32

    header = GameHeader(FLASH + GAME_HEADER)
    if header.magic != GAME_MAGIC:
        return "NO GAME YET: RUN 'TWINBEAM DEPLOY'"
    if header.format != GAME_FORMAT:
        return f"THE GAME IS IN FORMAT {header.format}, BUT THIS FIRMWARE READS FORMAT {GAME_FORMAT}"
    code, end = header.code, header.code + header.code_bytes

    def is_whole() -> bool:
        crc = crc32(view(FLASH + code, end - code), crc32(view(FLASH + GAME, header.bundle_bytes)))
        return not (crc ^ header.name ^ header.checksum) & 0xFFFFFFFF

    if GAME <= GAME + header.bundle_bytes <= code <= end <= LARGEST_FLASH_BYTES:
        if is_whole():
            return ""
        if end > PICO_FLASH_BYTES:
            from rp2_game import large_game

            too_small = large_game.move_home(end)
            if too_small or is_whole():
                return too_small
    return "NO WHOLE GAME: RUN 'TWINBEAM DEPLOY' AGAIN"


def should_play() -> bool:
    """Shows the test card if there is nothing to play."""
    if game_io.buttons() == _SELECT:
        return False
    reason = objection()
    if reason:
        from rp2_game import test_card

        test_card.show(reason)
    return not reason
