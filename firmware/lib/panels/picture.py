"""One picture as a list of drawing calls, so that it can be loaded before it shows, and shown again."""

from array import array

import gfx

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# A call is five numbers. The first is one of these, or a sprite's id before x, y and its bytes in the pool.
CALL_LENGTH = 5
CLIP = -1
SPLIT = -2
CALLBACK = -3
RECTANGLE = -4  # less its index

FOR_EVER = (1 << 30) - 1
_PREFETCH_LOADS = 4  # a frame


class Picture:
    def __init__(self) -> None:
        self.calls = array("i")
        self.wishes = array("i")  # pairs: the id and the bytes of what may soon be drawn
        self.callbacks: list[tuple[Callable[..., object], tuple[object, ...]]] = []
        self.clear()

    def clear(self) -> None:
        self.length = self.wished = 0
        self.bytes = 0
        self.palette = 0
        self.background = 0
        self.lasts_until = FOR_EVER  # the frame in which it changes, though nothing is touched
        self.lacks_text = False
        self.left = self.top = self.right = self.bottom = 0
        if self.callbacks:
            self.callbacks.clear()

    def add(self, kind: int, a: int, b: int, c: int, d: int) -> None:
        calls, at = self.calls, self.length
        if at == len(calls):
            calls.extend(array("i", [0] * (8 * CALL_LENGTH)))
        calls[at] = kind
        calls[at + 1] = a
        calls[at + 2] = b
        calls[at + 3] = c
        calls[at + 4] = d
        self.length = at + CALL_LENGTH

    def sprite(self, id: int, x: int, y: int, size: int) -> None:
        self.add(id, x, y, size, 0)
        self.bytes += size

    def wish(self, id: int, size: int) -> None:
        if self.wished == len(self.wishes):
            self.wishes.extend(array("i", [0] * 16))
        self.wishes[self.wished] = id
        self.wishes[self.wished + 1] = size
        self.wished += 2

    def rectangle(self, x: int, y: int, width: int, height: int, index: int) -> None:
        if width > 0 and height > 0 and self.touches(x, y, width, height):
            self.add(RECTANGLE - index, x, y, width, height)

    def surround(self, x: int, y: int, width: int, height: int, index: int) -> None:
        """Fill the clip, but for this rectangle."""
        left, right = self.left, self.right
        self.rectangle(left, self.top, right - left, y - self.top, index)
        self.rectangle(left, y + height, right - left, self.bottom - y - height, index)
        self.rectangle(left, y, x - left, height, index)
        self.rectangle(x + width, y, right - x - width, height, index)

    def outline(self, x: int, y: int, width: int, height: int, thickness: int, index: int) -> None:
        self.rectangle(x, y, width, thickness, index)
        self.rectangle(x, y + height - thickness, width, thickness, index)
        self.rectangle(x, y, thickness, height, index)
        self.rectangle(x + width - thickness, y, thickness, height, index)

    def clip(self, left: int, top: int, right: int, bottom: int) -> None:
        self.left, self.top = left, top
        self.right, self.bottom = right, bottom
        self.add(CLIP, left, top, right - left, bottom - top)

    def touches(self, x: int, y: int, width: int, height: int) -> bool:
        return x < self.right and x + width > self.left and y < self.bottom and y + height > self.top

    def callback(self, function: "Callable[..., object]", *arguments: object) -> None:
        self.add(CALLBACK, len(self.callbacks), 0, 0, 0)
        self.add(CLIP, self.left, self.top, self.right - self.left, self.bottom - self.top)
        self.callbacks.append((function, arguments))

    def load(self) -> int:
        """Bring its bitmaps into the pool, and return the bytes that are not there yet."""
        calls, load, lacking = self.calls, gfx.load, 0
        for at in range(0, self.length, CALL_LENGTH):
            if calls[at] >= 0 and not load(calls[at]):
                lacking += calls[at + 3]
        return lacking

    def prefetch(self, room: int) -> None:
        """Load a few more of the first `room` bytes of its wishes."""
        wishes, loads = self.wishes, _PREFETCH_LOADS
        for at in range(0, self.wished, 2):
            room -= wishes[at + 1]
            if room < 0 or not loads:
                return
            if not gfx.resident(wishes[at]):
                gfx.load(wishes[at])
                loads -= 1

    def play(self) -> None:
        calls, sprite = self.calls, gfx.sprite
        for at in range(0, self.length, CALL_LENGTH):
            kind = calls[at]
            if kind >= 0:
                sprite(kind, calls[at + 1], calls[at + 2])
            elif kind <= RECTANGLE:
                gfx.rect(calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4], RECTANGLE - kind)
            elif kind == CLIP:
                gfx.clip(calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4])
            elif kind == SPLIT:
                gfx.split(calls[at + 1], calls[at + 2], calls[at + 3])
            else:
                function, arguments = self.callbacks[calls[at + 1]]
                function(*arguments)
        gfx.clip()
