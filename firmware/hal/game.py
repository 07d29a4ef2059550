"""Starts the game chip's link, and runs a game from its flash."""

import io
import os
import random
import sys

import vfs
from pio_programs import LINK_SEND
from uctypes import bytearray_at

from hal import game_io, game_link, pio
from hal.halt import silence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

_FOLDER = "/rom"
_MAIN = "_main"  # the game's main.py: the firmware has the name `main`


def start() -> None:
    gc = __import__("gc")  # a soft reset leaves it as the last game set it
    gc.enable()
    gc.threshold(-1)
    pio.load(pio.LINK, (LINK_SEND,))
    game_link.launch()


def _make_room() -> None:
    """Drop what the game's modules and actors hold, for the crash screen. This allocates nothing."""
    for name in sys.modules:
        module = sys.modules[name]
        if getattr(module, "__file__", "").startswith(_FOLDER) or name == "phy":
            module.__dict__.clear()


def _explain(error: Exception, out: "TextIO") -> None:
    """To standard output, this works with the heap full."""
    sys.print_exception(error, out)  # type: ignore[attr-defined]
    text = error.args[0] if error.args and isinstance(error.args[0], str) else ""
    if isinstance(error, MemoryError) and (not text or text.startswith("memory allocation")):
        out.write("The heap is full: a game and the modules it imports have 64 KiB.\n")
    elif text == "maximum recursion depth exceeded":
        out.write("The stack is full: it holds about 24 nested calls.\n")


def run(code: int, length: int) -> str:
    """Run the main module of the ROMFS at this address. Returns its traceback, if it crashes."""
    vfs.mount(vfs.VfsRom(bytearray_at(code, length)), _FOLDER)
    os.chdir(_FOLDER)
    sys.path[:] = [_FOLDER, ".frozen"]
    random.seed(0)
    repl = __import__("__main__")
    game_io.set_listening(True)
    try:
        try:
            __import__(_MAIN, None, None, False)  # type: ignore[arg-type]  # False names it __main__
        finally:
            __import__("gc").enable()  # the REPL hangs the chip if it cannot allocate
    except SystemExit:
        pass
    except Exception as error:
        if isinstance(error, MemoryError):
            _make_room()
        sys.stdout.write(game_io.RED)
        _explain(error, sys.stdout)
        sys.stdout.write(game_io.PLAIN)
        trace = io.StringIO()
        _explain(error, trace)
        return trace.getvalue()
    finally:
        silence()
        game_io.set_listening(False)
        repl.__dict__.update(__import__("__main__").__dict__)  # for a look at what the game has left
    game_io.report("The game has ended.\n")
    return ""
