"""Reads the files that a firmware build leaves: UF2 images and ELF symbols."""

import bisect
import struct
from collections.abc import Mapping
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from .errors import EmulatorError

FLASH = 0x10000000
_UF2_BLOCK = struct.Struct("<8sIII12x476s4x")
_UF2_MAGIC = b"UF2\nWQ]\x9e"
_NOT_FOR_FLASH = 1


def read_uf2(path: Path) -> dict[int, bytearray]:
    """The image's runs of bytes, by their offset in flash."""
    image = path.read_bytes()
    if not image or len(image) % _UF2_BLOCK.size:
        raise EmulatorError(f"{path} is not a UF2 file: it is not made of 512-byte blocks")
    runs: dict[int, bytearray] = {}
    run, end = bytearray(), None
    for magic, flags, address, length, payload in _UF2_BLOCK.iter_unpack(image):
        if magic != _UF2_MAGIC:
            raise EmulatorError(f"{path} is not a UF2 file: a block lacks the signature")
        if flags & _NOT_FOR_FLASH:
            continue
        if address != end:
            run = runs[address - FLASH] = bytearray()
        run += payload[:length]
        end = address + length
    return runs


class Symbols:
    """Names for addresses, from an ELF file and from `extra`."""

    def __init__(self, elf: Path | None, extra: Mapping[str, range]) -> None:
        self._spans = dict(extra)
        if elf is not None:
            with elf.open("rb") as file:
                table = ELFFile(file).get_section_by_name(".symtab")
                for symbol in table.iter_symbols() if isinstance(table, SymbolTableSection) else ():
                    kind = symbol["st_info"]["type"]
                    if symbol.name[:1] not in ("", "$") and kind != "STT_FILE":
                        start = symbol["st_value"] & (~1 if kind == "STT_FUNC" else ~0)
                        self._spans.setdefault(symbol.name, range(start, start + symbol["st_size"]))
        self._sorted = sorted((span.start, span.stop, name) for name, span in self._spans.items() if span)

    def __getitem__(self, name: str) -> range:
        """The addresses that a symbol covers."""
        return self._spans[name]

    def name_at(self, address: int) -> str | None:
        index = bisect.bisect_right(self._sorted, address, key=lambda entry: entry[0]) - 1
        if index >= 0 and address < self._sorted[index][1]:
            return self._sorted[index][2]
        return "boot ROM" if address < 0x4000 else None

    def describe(self, address: int) -> str:
        name = self.name_at(address)
        return f"{address:#010x} ({name})" if name else f"{address:#010x}"
