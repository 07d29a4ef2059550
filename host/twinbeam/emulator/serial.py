"""A chip's USB serial port, and MicroPython's raw REPL over it. Timeouts are in emulated seconds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .errors import EmulatorTimeout, ReplError

if TYPE_CHECKING:
    from .chip import Chip

_RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n>"
_END = b"\x04"


class Serial:
    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._received = b""
        self._raw_prompt_in_boot = 0

    def write(self, data: bytes) -> None:
        """Queues bytes, which the chip takes as the rig runs."""
        self._raw_prompt_in_boot = 0
        self._chip.call("send", data)

    def read(self) -> bytes:
        """What the chip has sent and nobody has read. Takes no emulated time."""
        data, self._received = self._received + bytes(self._chip.call("runToSerial", nanos=0)), b""
        return data

    def read_until(self, ending: bytes, timeout: float = 10.0) -> bytes:
        """Runs the rig until the chip has sent `ending`, and returns everything up to and with it."""
        chip = self._chip
        deadline = chip.rig.time + timeout
        while ending not in self._received:
            data = chip.call("runToSerial", nanos=max(0.0, deadline - chip.rig.time) * 1e9)
            self._received += data
            if not data:
                status = chip.status
                cores = " and ".join(map(chip.symbols.describe, status.pcs))
                raise EmulatorTimeout(
                    f"{chip.name} did not send {ending!r} in {timeout} s. It is {status.state}, "
                    f"with its cores at {cores}, and last sent {self._received[-500:]!r}"
                )
        before, _, self._received = self._received.partition(ending)
        return before + ending

    def start(self, source: str, timeout: float = 10.0) -> None:
        """Interrupts whatever MicroPython is running, and starts `source` without waiting for its end."""
        if self._raw_prompt_in_boot != self._chip.status.boots:
            self.write(b"\r\x03")
            self._chip.rig.run(0.002)  # An interrupt discards what is typed with it.
            self.write(b"\r\x01")
            self.read_until(_RAW_PROMPT, timeout)
        self.write(source.encode() + _END)
        self.read_until(b"OK", timeout)

    def finish(self, timeout: float = 10.0) -> str:
        """Waits for the end of what `start` began, and returns what it printed."""
        output, error = (self._read_section(timeout) for _ in range(2))
        self.read_until(b">", timeout)
        self._raw_prompt_in_boot = self._chip.status.boots
        if error:
            raise ReplError(f"{self._chip.name}: {output}{error}")
        return output

    def _read_section(self, timeout: float) -> str:
        return self.read_until(_END, timeout)[:-1].decode(errors="replace").replace("\r\n", "\n")

    def touch_1200_baud(self) -> None:
        """Sets 1200 baud and closes the port, which asks firmware to reboot into BOOTSEL."""
        self._chip.call("touch")
