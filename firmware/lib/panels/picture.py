"""One picture as a list of drawing calls, so that it can be loaded before it shows, and shown again."""

from array import array

import gfx

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from panels.art import Art

    Lines = list[tuple[int, int, int]]  # each a canvas's id, and its offset across and down

FOR_EVER = (1 << 30) - 1
_PREFETCH_LOADS = 4  # a frame


class Picture:
    def __init__(self) -> None:
        # A call is a function and five arguments. The lists are used again, since allocating is slow.
        # One for slices is None, art, span, x, y, bytes, and how much the clip cuts off at the left and top.
        self._calls: list[list[Any]] = []
        self._room = 0
        self._wishes = array("i")  # pairs: the id and the bytes of what may soon be drawn
        self.clear()

    def clear(self) -> None:
        self._length = self.wished = 0
        self.bytes = 0  # of the pool; those of slices count once `load` has run
        self.palette = 0
        self.background = 0
        self.lasts_until = FOR_EVER  # the frame in which it changes, though nothing is touched
        self.lacks_text = False
        self.left = self.top = self.right = self.bottom = 0

    def _add(self, function: "Any", a: object, b: object, c: object, d: object, e: object) -> None:
        at = self._length
        if at == self._room:
            self._calls.append([0] * 8)
            self._room = at + 1
        call = self._calls[at]
        call[0] = function
        call[1] = a
        call[2] = b
        call[3] = c
        call[4] = d
        call[5] = e
        self._length = at + 1

    def slices(self, art: "Art", span: int, x: int, y: int) -> None:
        self._add(None, art, span, x, y, 0)
        call = self._calls[self._length - 1]
        call[6] = self.left - x
        call[7] = self.top - y

    def line(self, id: int, x: int, y: int, size: int) -> None:
        """A canvas of `size` bytes."""
        self._add(_line, id, x, y, 0, 0)
        self.bytes += size

    def lines(self, lines: "Lines", x: int, y: int, size: int) -> None:
        self._add(_lines, lines, x, y, 0, 0)
        self.bytes += size

    def wish(self, id: int, size: int) -> None:
        wishes, at = self._wishes, self.wished
        if at == len(wishes):
            wishes.extend(array("i", [0] * 16))
        wishes[at] = id
        wishes[at + 1] = size
        self.wished = at + 2

    def rectangle(self, x: int, y: int, width: int, height: int, index: int) -> None:
        if width > 0 and height > 0 and self.touches(x, y, width, height):
            self._add(gfx.rect, x, y, width, height, index)

    def fill(self, index: int) -> None:
        """The whole clip."""
        self._add(gfx.rect, self.left, self.top, self.right - self.left, self.bottom - self.top, index)

    def surround(self, x: int, y: int, width: int, height: int, index: int) -> None:
        """Fill the clip, but for this rectangle."""
        left, right = self.left, self.right
        if y > self.top:
            self._add(gfx.rect, left, self.top, right - left, y - self.top, index)
        if y + height < self.bottom:
            self._add(gfx.rect, left, y + height, right - left, self.bottom - y - height, index)
        if x > left:
            self._add(gfx.rect, left, y, x - left, height, index)
        if x + width < right:
            self._add(gfx.rect, x + width, y, right - x - width, height, index)

    def outline(self, x: int, y: int, width: int, height: int, thickness: int, index: int) -> None:
        self._add(_outline, x, y, width, height, thickness << 8 | index)

    def clip(self, left: int, top: int, right: int, bottom: int) -> None:
        self.left, self.top = left, top
        self.right, self.bottom = right, bottom
        self._add(_clip, left, top, right - left, bottom - top, 0)

    def split(self, line: int, x: int, y: int) -> None:
        self._add(_split, line, x, y, 0, 0)

    def touches(self, x: int, y: int, width: int, height: int) -> bool:
        return x < self.right and x + width > self.left and y < self.bottom and y + height > self.top

    def callback(self, function: "Callable[..., object]", panel: object, x: int, y: int, pct: float) -> None:
        self._add(_call_back, function, panel, x, y, pct)
        self.clip(self.left, self.top, self.right, self.bottom)

    def load(self, shown: "Picture") -> bool:
        """Bring its slices into the pool, and say whether all are there."""
        calls, old_calls, whole = self._calls, shown._calls, True
        for at in range(self._length):
            call = calls[at]
            if call[0] is None:
                if at < shown._length and _is_kept(call, old_calls[at]):
                    size = old_calls[at][5]
                else:
                    size = call[1].load(call[2])
                call[5] = size
                if size < 0:
                    whole, size = False, -size
                self.bytes += size
        return whole

    def prefetch(self, room: int) -> None:
        """Load a few more of the first `room` bytes of its wishes."""
        wishes, loads = self._wishes, _PREFETCH_LOADS
        for at in range(0, self.wished, 2):
            room -= wishes[at + 1]
            if room < 0 or not loads:
                break
            if not gfx.resident(wishes[at]):
                gfx.load(wishes[at])
                loads -= 1

    def play(self) -> None:
        calls = self._calls
        for at in range(self._length):
            function, a, b, c, d, e, _, _ = calls[at]
            if function is None:
                a.play(b, c, d)
            else:
                function(a, b, c, d, e)
        gfx.clip()


def _is_kept(call: "list[Any]", old: "list[Any]") -> bool:
    """Drawing keeps slices in the pool, but one that the clip hid may have gone."""
    is_same = call[1] is old[1] and call[2] == old[2]
    return is_same and old[5] > 0 and call[6] >= old[6] and call[7] >= old[7]


def _line(id: int, x: int, y: int, _: int, __: int) -> None:
    gfx.sprite(id, x, y)


def _lines(lines: "Lines", x: int, y: int, _: int, __: int) -> None:
    sprite = gfx.sprite
    for id, across, down in lines:
        sprite(id, x + across, y + down)


def _outline(x: int, y: int, width: int, height: int, pen: int) -> None:
    rect, thickness, index = gfx.rect, pen >> 8, pen & 0xFF
    rect(x, y, width, thickness, index)
    rect(x, y + height - thickness, width, thickness, index)
    rect(x, y, thickness, height, index)
    rect(x + width - thickness, y, thickness, height, index)


def _clip(x: int, y: int, width: int, height: int, _: int) -> None:
    gfx.clip(x, y, width, height)


def _split(line: int, x: int, y: int, _: int, __: int) -> None:
    gfx.split(line, x, y)


def _call_back(function: "Callable[..., object]", panel: object, x: int, y: int, pct: float) -> None:
    function(panel, x, y, pct)
