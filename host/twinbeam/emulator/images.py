"""Reads the symbols in a firmware build's ELF file."""

import bisect
from collections.abc import Mapping
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

FLASH = 0x10000000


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
