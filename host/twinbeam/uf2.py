"""UF2, the format that an RP2040's boot ROM takes on its USB drive."""

import struct
from collections.abc import Mapping
from pathlib import Path

from twinbeam.errors import TwinbeamError

_FLASH = 0x10000000
_BLOCK = struct.Struct("<8s6I476s4s")
_START, _END = b"UF2\nWQ]\x9e", b"0o\xb1\n"
_NOT_FOR_FLASH = 1
_HAS_FAMILY = 0x2000
_RP2040 = 0xE48BFF56
_PAGE = 256
_SECTOR = 4096


def read_uf2(path: Path) -> dict[int, bytearray]:
    """The image's runs of bytes, by their offset in flash, in the file's order."""
    image = path.read_bytes()
    if not image or len(image) % _BLOCK.size:
        raise TwinbeamError(f"{path} is not a UF2 file: it is not made of 512-byte blocks")
    runs: dict[int, bytearray] = {}
    run, end = bytearray(), None
    for magic, flags, address, length, _, blocks, _, payload, _ in _BLOCK.iter_unpack(image):
        if magic != _START:
            raise TwinbeamError(f"{path} is not a UF2 file: a block lacks the signature")
        if blocks * _BLOCK.size > len(image):
            raise TwinbeamError(f"{path} is cut short: it should have {blocks} blocks")
        if flags & _NOT_FOR_FLASH:
            continue
        if address != end:
            run = runs[address - _FLASH] = bytearray()
        run += payload[:length]
        end = address + length
    return runs


def make_uf2(runs: Mapping[int, bytes | bytearray]) -> bytes:
    """In the order given. Each run starts a sector, and is padded to end one: the ROM loses partial sectors
    (RP2040-E14).
    """
    pages = [
        (_FLASH + offset + start, bytes(data[start : start + _PAGE]).ljust(_PAGE, b"\xff"))
        for offset, data in runs.items()
        for start in range(0, len(data) + -len(data) % _SECTOR, _PAGE)
    ]
    return b"".join(
        _BLOCK.pack(_START, _HAS_FAMILY, address, _PAGE, number, len(pages), _RP2040, page, _END)
        for number, (address, page) in enumerate(pages)
    )
