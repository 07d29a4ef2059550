"""Stops a game that never calls gfx.flip(), with a traceback that shows where it was."""

import ctypes
import sys
import threading
import traceback

_PATIENCE = 10  # seconds: minutes of a board's time


class NeverFlips(BaseException):
    def __str__(self) -> str:
        return f"the game ran for {_PATIENCE} seconds without calling gfx.flip()"


class Watchdog:
    """A context manager around each stretch of the game's own code."""

    def __init__(self) -> None:
        self._stretch = 0
        self._watched: int | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def __enter__(self) -> None:
        self._stretch += 1
        self._watched = threading.get_ident()

    def __exit__(self, *exception: object) -> None:
        self._watched = None

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        stretch, seconds = 0, 0
        while not self._closed.wait(1):
            thread = self._watched
            seconds = seconds + 1 if thread and stretch == self._stretch else 0
            stretch = self._stretch
            # Someone in a debugger is in no hurry.
            if thread and seconds == _PATIENCE and not _is_traced(thread):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(NeverFlips)
                )


def _is_traced(thread: int) -> bool:
    stack = traceback.walk_stack(sys._current_frames()[thread])
    return any(frame.f_trace for frame, _ in stack)
