"""The pages of flash_map.SAVES, and searches among them. docs/saves.md describes the format.

A *record* is one write of one slot. Its pages share a version, and can lie anywhere. Pages are given by
number, and NONE is no page.
"""

from common.flash_map import FLASH, GAME_HEADER, SAVES, SAVES_BYTES, SECTOR
from common.game_image import GameHeader
from kernel import I32, U8, Array, Bytes, Ptr8, Ptr32, Record, address, array, inline, kernel, lsr, routine

FORMAT = 1
MAGIC = 0x56415354  # "TSAV"
PAGE_BYTES = 256
PAYLOAD = 224
PAGES = SAVES_BYTES // PAGE_BYTES
SECTOR_PAGES = SECTOR // PAGE_BYTES
NONE = -1
NEWER_THAN_ALL = (1 << 30) - 1

# The seal is programmed after the rest, and only ever loses bits.
UNSEALED = 0xFF
SEALED = 0x0F
VOID = 0x00

CHECKED_FROM = 8
_CRC_POLYNOMIAL = 0xEDB88320


class Page(Record):
    seal: U8
    spare: Array[U8] = array(3)
    crc: I32  # of all that follows
    magic: I32
    serial: I32  # counts the pages ever written
    format: U8
    moved: U8  # a copy, made to free a sector
    part: U8
    parts: U8
    version: I32  # the serial that the record began at
    game: I32  # the CRC-32 of its name, as is the slot's
    slot: I32
    payload: Array[U8] = array(PAYLOAD)


@inline
def _page(number: int) -> Page:
    return Page(FLASH + SAVES) + number


@inline
def _is_sealed(page: Page) -> bool:
    return page.magic == MAGIC and page.seal != UNSEALED and page.seal & SEALED == SEALED


@inline
def _add_to_crc(crc: int, byte: int) -> int:
    crc ^= byte
    for _ in range(8):
        crc = lsr(crc, 1) ^ -(crc & 1) & _CRC_POLYNOMIAL
    return crc


@kernel
def crc_of(data: Bytes) -> int:
    crc = -1
    for i in range(len(data)):
        crc = _add_to_crc(crc, data[i])
    return ~crc


@kernel
def is_intact(number: int) -> bool:
    crc, data = -1, Ptr8(address(_page(number)))
    for i in range(CHECKED_FROM, PAGE_BYTES):
        crc = _add_to_crc(crc, data[i])
    return _is_sealed(_page(number)) and ~crc == _page(number).crc


@kernel
def is_blank(number: int, count: int) -> bool:
    words = Ptr32(address(_page(number)))
    for i in range(count * (PAGE_BYTES // 4)):
        if words[i] != -1:
            return False
    return True


@kernel
def this_game() -> int:
    return GameHeader(FLASH + GAME_HEADER).name


@kernel
def newest() -> int:
    """The intact page that was written last."""
    limit, last = NEWER_THAN_ALL, PAGES
    while True:  # through the serials downwards, since a CRC is dear
        best, serial = NONE, -1
        for number in range(PAGES):
            page = _page(number)
            untried = page.serial < limit or (page.serial == limit and number > last)
            if _is_sealed(page) and untried and page.serial > serial:
                best, serial = number, page.serial
        if best == NONE or is_intact(best):
            return best
        limit, last = serial, best


@inline
def _belongs(page: Page, game: int, slot: int) -> bool:
    return _is_sealed(page) and page.slot == slot and page.game == game


@kernel
def next_of(game: int, slot: int, after: int) -> int:
    """The slot's next sealed page."""
    for number in range(after + 1, PAGES):
        if _belongs(_page(number), game, slot):
            return number
    return NONE


@kernel
def find_part(game: int, slot: int, version: int, part: int) -> int:
    """The last intact copy."""
    best = NONE
    for number in range(PAGES):
        page = _page(number)
        if page.version == version and page.part == part and _belongs(page, game, slot):
            if (best == NONE or page.serial > _page(best).serial) and is_intact(number):
                best = number
    return best


@kernel
def last_version(game: int, slot: int, below: int) -> int:
    """Of the records whose last page was sealed, damaged or not; 0 if there is none."""
    best = 0
    for number in range(PAGES):
        page = _page(number)
        if _belongs(page, game, slot) and best < page.version < below:
            if page.part + 1 == page.parts or not is_intact(number):
                best = page.version
    return best


@routine
def _is_whole(game: int, slot: int, version: int, first: int) -> bool:
    for part in range(1, _page(first).parts):
        if find_part(game, slot, version, part) == NONE:
            return False
    return True


@kernel
def current(game: int, slot: int) -> int:
    """The first page of the slot's newest record that is whole."""
    version = last_version(game, slot, NEWER_THAN_ALL)
    while version:
        first = find_part(game, slot, version, 0)
        if first != NONE and _is_whole(game, slot, version, first):
            return first
        version = last_version(game, slot, version)
    return NONE


@inline
def _sorts_before(a: Page, b: Page) -> bool:
    return a.game < b.game or (a.game == b.game and a.slot < b.slot)


@kernel
def next_slot(after: int) -> int:
    """Some page of each slot of each game in turn, starting from NONE."""
    best = NONE
    for number in range(PAGES):
        page = _page(number)
        if _is_sealed(page) and (after == NONE or _sorts_before(_page(after), page)):
            if best == NONE or _sorts_before(page, _page(best)):
                best = number
    return best
