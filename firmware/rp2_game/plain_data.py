"""Plain data as bytes, the same on the PC and on the board: a tag, then what the tag says.

    N F T      None, False, True
    i          a number: twice the int, or if it is negative twice its inverse plus one
    d          a float, as a little-endian double: it comes back equal at 32 bits and at 64
    s b a      str in UTF-8, bytes, bytearray: a number of bytes, then those
    l t m      list, tuple, dict: a number of items, then those, each key before its value

A number is seven bits a byte, lowest first, with the top bit set in all but the last.
"""

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 16_000
MAX_DEPTH = 12

_CONSTANTS = (None, False, True)


def _check_size(length: int) -> None:
    if length > MAX_BYTES:
        raise ValueError(f"a save can have at most {MAX_BYTES} bytes")


def _put_number(out: bytearray, tag: bytes, number: int) -> None:
    out.extend(tag)
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
        _check_size(len(out))
    out.append(number)


def encode(out: bytearray, value: "Any", depth: int = 0) -> None:
    """Append a value."""
    kind = type(value)
    if value is None or kind is bool:
        out.append(b"NFT"[_CONSTANTS.index(value)])
    elif kind is int:
        _put_number(out, b"i", value << 1 if value >= 0 else ~value << 1 | 1)
    elif kind is float:
        out.extend(b"d" + struct.pack("<d", value))
    elif kind in (str, bytes, bytearray):
        _check_size(len(out) + len(value))
        raw = value.encode() if kind is str else value
        _put_number(out, b"s" if kind is str else b"b" if kind is bytes else b"a", len(raw))
        out.extend(raw)
    elif kind in (list, tuple, dict):
        if depth == MAX_DEPTH:
            raise ValueError(f"a save can be nested at most {MAX_DEPTH} deep, and cannot hold itself")
        _put_number(out, b"l" if kind is list else b"t" if kind is tuple else b"m", len(value))
        for item in value:
            encode(out, item, depth + 1)
            if kind is dict:
                encode(out, value[item], depth + 1)
    else:
        plain = "None, bool, int, float, str, bytes, bytearray, list, tuple and dict"
        raise TypeError("a save can hold " + plain + ", not " + kind.__name__)
    _check_size(len(out))


class Reader:
    def __init__(self, data: bytes | bytearray) -> None:
        self._data, self._place = data, 0

    def _take(self, count: int) -> bytes:
        self._place += count
        return bytes(memoryview(self._data)[self._place - count : self._place])

    def _byte(self) -> int:
        self._place += 1
        return self._data[self._place - 1]

    def _number(self) -> int:
        number = shift = 0
        while True:
            byte = self._byte()
            number |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return number

    def value(self) -> "Any":
        tag = chr(self._byte())
        if tag in "NFT":
            return _CONSTANTS["NFT".index(tag)]
        if tag == "d":
            return struct.unpack("<d", self._take(8))[0]
        number = self._number()
        if tag == "i":
            return ~(number >> 1) if number & 1 else number >> 1
        if tag in "sba":
            raw = self._take(number)
            return str(raw, "utf-8") if tag == "s" else raw if tag == "b" else bytearray(raw)
        if tag == "m":
            mapping = {}
            for _ in range(number):
                key = self.value()
                mapping[key] = self.value()
            return mapping
        items = []
        for _ in range(number):
            items.append(self.value())
        return items if tag == "l" else tuple(items)
