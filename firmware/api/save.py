"""Named slots of plain data, kept in flash for each game. A write is all or nothing."""

from hal import game_io
from rp2_game import plain_data, save_log, save_pages
from rp2_game.checks import wrong_type
from rp2_game.save_log import SaveError
from rp2_game.save_pages import NEWER_THAN_ALL, NONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ("SaveError", "delete", "read", "slots", "write")

_LONGEST_NAME = 32


def write(slot: str, data: object) -> None:
    """Replace the slot's data. After any error, or a power cut, the slot still has the earlier data."""
    game, key, first = _find(slot)
    record = bytearray()
    plain_data.encode(record, slot)
    plain_data.encode(record, data)
    if first != NONE and not _is_damaged(game, key, first):
        stored = save_log.read(first)
        if memoryview(stored)[: len(record)] == memoryview(record):
            return
        del stored
    save_log.write(game, key, record)


def read(slot: str, default: "Any" = None) -> "Any":
    """The slot's data, or `default` if it has none. For a damaged save, the one before it, or SaveError."""
    game, key, first = _find(slot)
    if _is_damaged(game, key, first):
        if first == NONE:
            raise SaveError(f"the save '{slot}' is damaged, and there is no earlier one")
        game_io.report(f"the save '{slot}' is damaged; an earlier one is used\n")
    if first == NONE:
        return default
    reader = plain_data.Reader(save_log.read(first))
    reader.value()  # its name
    return reader.value()


def delete(slot: str) -> None:
    """Remove the slot, if it is there."""
    game, key, _ = _find(slot)
    if save_pages.next_of(game, key, NONE) != NONE:
        save_log.delete(game, key)


def slots() -> list[str]:
    """The names of this game's slots, sorted."""
    save_log.check_format()
    game = save_pages.this_game()
    return sorted([_name(first) for first in save_log.records() if save_log.page(first).game == game])


def _name(first: int) -> str:
    name: str = plain_data.Reader(bytes(save_log.payload(first))).value()
    return name


def _find(slot: str) -> tuple[int, int, int]:
    if not isinstance(slot, str):
        raise wrong_type("the name of a slot", "a str", slot)
    if not 0 < len(slot) <= _LONGEST_NAME:
        raise ValueError(f"the name of a slot must have 1 to {_LONGEST_NAME} characters, not {len(slot)}")
    save_log.check_format()
    game, key = save_pages.this_game(), save_pages.crc_of(slot)
    first = save_pages.current(game, key)
    if first != NONE and _name(first) != slot:
        raise ValueError(f"the slots '{slot}' and '{_name(first)}' have the same checksum: rename one")
    return game, key, first


def _is_damaged(game: int, key: int, first: int) -> bool:
    whole = 0 if first == NONE else save_log.page(first).version
    return save_pages.last_version(game, key, NEWER_THAN_ALL) != whole
