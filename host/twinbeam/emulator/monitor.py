"""A virtual monitor: decodes the VGA pins into pictures, and holds them to VESA's 640x480 at 60 Hz."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .chip import Chip
from .errors import SignalError

# The standard's figures, kept apart from the firmware's so that each checks the other.
PIXEL_CLOCK = 25.175e6
CLOCK_TOLERANCE = 0.005
WIDTH, LINE_PIXELS, HSYNC_PIXELS, FIRST_PIXEL = 640, 800, 96, 96 + 48
HEIGHT, FRAME_LINES, VSYNC_LINES, FIRST_LINE = 480, 525, 2, 2 + 33

HSYNC_PIN, VSYNC_PIN = 16, 17
_COLOUR = 0xFFFF
_SKEW = 0.35  # Pixels by which the picture, as a whole, or a sync's end may be out of place.
_JITTER = 0.05  # Pixels by which edges that should agree may differ.

Times = NDArray[np.float64]
Levels = NDArray[np.uint32]


@dataclass(frozen=True)
class Frame:
    pixels: NDArray[np.uint16]  # (480, 640); bit n is GPn
    start: float  # When VSYNC fell, in seconds
    pixel_clock: float


def _edges(times: Times, levels: Levels, pin: int) -> tuple[Times, Times]:
    """When a pin fell, and when it rose."""
    high = (levels & (1 << pin)) != 0
    return times[1:][high[:-1] & ~high[1:]], times[1:][~high[:-1] & high[1:]]


def _require(holds: object, message: str) -> None:
    if not holds:
        raise SignalError(message)


def decode(times: Times, levels: Levels) -> Frame:
    """The picture between the first two falls of VSYNC in a recording. Raises SignalError."""
    vsync_falls, vsync_rises = _edges(times, levels, VSYNC_PIN)
    _require(len(vsync_falls) >= 2, "VSYNC did not fall twice")
    start, end = vsync_falls[:2]
    pixel = (end - start) / (FRAME_LINES * LINE_PIXELS)
    line = pixel * LINE_PIXELS

    # VSYNC may move with HSYNC or at the start of the active part, so line 0 is the one it falls in.
    # One that falls in the front porch belongs to the next line.
    hsync_falls, hsync_rises = _edges(times, levels, HSYNC_PIN)
    lines = int(np.count_nonzero((hsync_falls > start + line / 2) & (hsync_falls <= end - line / 2))) + 1
    _require(lines == FRAME_LINES, f"the frame has {lines} lines, not {FRAME_LINES}")
    _require(
        abs(1 / pixel / PIXEL_CLOCK - 1) <= CLOCK_TOLERANCE,
        f"the pixel clock is {1e-6 / pixel:.3f} MHz, over 0.5% from {PIXEL_CLOCK / 1e6} MHz",
    )
    falls = hsync_falls[hsync_falls > start + line / 2][: FRAME_LINES - 1]
    origin = falls[0] - line
    _require(
        -(LINE_PIXELS - FIRST_PIXEL - WIDTH + _SKEW) <= (start - origin) / pixel <= FIRST_PIXEL + _SKEW,
        "VSYNC falls outside horizontal blanking",
    )
    drift = np.abs((falls - origin) / pixel - LINE_PIXELS * np.arange(1, FRAME_LINES))
    _require(drift.max() <= _JITTER, f"line {drift.argmax() + 1} starts {drift.max():.2f} pixels out of step")
    rises = np.append(hsync_rises, np.inf)[np.searchsorted(hsync_rises, falls)]
    widths = (rises - falls) / pixel
    worst = widths[np.abs(widths - HSYNC_PIXELS).argmax()]
    _require(abs(worst - HSYNC_PIXELS) <= _SKEW, f"HSYNC is low for {worst:.1f} pixels, not {HSYNC_PIXELS}")
    low = (vsync_rises[vsync_rises > start][0] - start) / line
    _require(
        abs(low - VSYNC_LINES) * LINE_PIXELS <= _SKEW, f"VSYNC is low for {low:.3f} lines, not {VSYNC_LINES}"
    )

    first, last = np.searchsorted(times, [start, end], side="right")
    colours = (levels[first - 1 : last] & _COLOUR).astype(np.uint16)
    changed = np.flatnonzero(colours[1:] != colours[:-1])
    positions = (times[first:last][changed] - origin) / pixel
    screen = _paint(positions, np.append(colours[0], colours[1:][changed]))
    picture = screen[FIRST_LINE : FIRST_LINE + HEIGHT, FIRST_PIXEL : FIRST_PIXEL + WIDTH]
    frame = Frame(picture.copy(), float(start), float(1 / pixel))
    picture[:] = 0
    if screen.any():
        y, x = np.argwhere(screen)[0]
        raise SignalError(f"colour in blanking, at x={x - FIRST_PIXEL}, y={y - FIRST_LINE}")
    return frame


def _paint(positions: Times, colours: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """The whole 525 by 800 raster, from the colours before, between and after changes at `positions`."""
    grid = np.rint(positions)
    if len(positions):
        offsets = positions - grid
        skew = float(np.median(offsets))
        _require(abs(skew) <= _SKEW, f"the picture is {skew:+.2f} pixels off the grid that HSYNC sets")
        stray = np.abs(offsets - skew) > _JITTER
        y, x = divmod(int(grid[stray.argmax()]), LINE_PIXELS)
        _require(
            not stray.any(), f"colour changes off the pixel grid, at x={x - FIRST_PIXEL}, y={y - FIRST_LINE}"
        )
    total = FRAME_LINES * LINE_PIXELS
    lengths = np.diff(np.clip(grid, 0, total), prepend=0, append=total)
    return np.repeat(colours, lengths.astype(np.intp)).reshape(FRAME_LINES, LINE_PIXELS)


class Monitor:
    """Watches GP0-17 of a chip from now on."""

    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self.resync()

    def resync(self) -> None:
        """Forgets what has been seen, so that the next frame is one that starts after now."""
        self._chip.record(range(VSYNC_PIN + 1))
        self._times, self._levels = self._chip.take_recording()

    def frame(self, timeout: float = 1.0) -> Frame:
        """The next whole frame, running the rig as far as needed. None is skipped, however the rig is run."""
        while len(falls := self._vsync_falls()) < 2:
            if not self._chip.run_until_edge(VSYNC_PIN, rising=False, timeout=timeout):
                raise SignalError(f"no signal: VSYNC did not fall in {timeout} s")
        before, end = np.searchsorted(self._times, falls[:2]) - 1
        times, levels = self._times[before : end + 2], self._levels[before : end + 2]
        self._times, self._levels = self._times[end:], self._levels[end:]
        return decode(times, levels)

    def _vsync_falls(self) -> Times:
        times, levels = self._chip.take_recording()
        if len(times):
            self._times, self._levels = np.append(self._times, times), np.append(self._levels, levels)
            # Of several changes in one cycle, only the last reaches the pins.
            final = np.append(self._times[1:] != self._times[:-1], True)
            self._times, self._levels = self._times[final], self._levels[final]
        return _edges(self._times, self._levels, VSYNC_PIN)[0]
