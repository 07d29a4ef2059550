"""MicroPython's view of raw memory."""

from typing import Any

from _typeshed import ReadableBuffer

NATIVE: int
LITTLE_ENDIAN: int
ARRAY: int
UINT8: int
INT8: int
UINT16: int
INT16: int
UINT32: int
INT32: int

def struct(address: int, descriptor: object, layout: int = ..., /) -> Any: ...
def sizeof(descriptor: object, layout: int = ..., /) -> int: ...
def addressof(buffer: ReadableBuffer, /) -> int: ...
def bytearray_at(address: int, length: int, /) -> bytearray: ...
def bytes_at(address: int, length: int, /) -> bytes: ...
