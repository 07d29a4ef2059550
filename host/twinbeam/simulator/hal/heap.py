"""The game's objects live in CPython, so the RAM that the heap has on the board is free for kernels."""

_HEAP_BYTES = 64 * 1024
_END = 0x20040000
_used = 0


def allocate(length: int) -> int:
    global _used
    if _used + length > _HEAP_BYTES:
        raise MemoryError(f"memory allocation failed, allocating {length} bytes")
    _used += -(-length // 16) * 16
    return _END - _used
