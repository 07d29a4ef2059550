"""Connects a Terminal to this process's standard input and output."""

import sys
import threading
from collections.abc import Callable

from serial.tools import miniterm

from twinbeam.device import discovery
from twinbeam.device.connection import Connection
from twinbeam.device.terminal import HELP, Terminal
from twinbeam.errors import DeviceError


def show(text: str) -> None:
    print(text, end="", flush=True)


def attach(board: Connection) -> None:
    """Keys come as they are pressed, or from a pipe."""
    terminal = Terminal(board, _reopener(board.name), show)
    print(f"Connected to {board.name}. {HELP}", file=sys.stderr)
    keyboard = miniterm.Console() if sys.stdin.isatty() else None
    next_key = keyboard.getkey if keyboard else _piped_keys()

    def forward() -> None:
        while key := next_key():
            terminal.keys.put(key)

    if keyboard:
        keyboard.setup()
    threading.Thread(target=forward, daemon=True).start()
    try:
        while True:
            try:
                terminal.run()
                return
            except KeyboardInterrupt:
                if not keyboard:
                    raise
                terminal.keys.put("\x03")  # Windows makes a signal of it
    finally:
        terminal.board.close()
        if keyboard:
            keyboard.cleanup()


def _piped_keys() -> Callable[[], str]:
    # A file of its own: Python cannot exit while a thread waits inside sys.stdin.
    pipe = open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False)
    return lambda: pipe.read(1)


def _reopener(url: str) -> Callable[[], Connection]:
    """After a reset, the same board may have another port, and another board may have its old one."""
    chip = next((port.chip for port in discovery.ports() if port.url == url), None)

    def reopen() -> Connection:
        urls = [port.url for port in discovery.ports() if port.chip == chip] if chip else [url]
        if not urls:
            raise DeviceError("the board is not back yet")
        return Connection.open(urls[0])

    return reopen
