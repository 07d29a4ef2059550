"""Where a sequence's panels lie along its axis, and how far each has travelled."""

from panels.schema import field
from panels.settings import ScrollAxis, Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panels.schema import Table


def viewport_of(comic: "Table") -> tuple[int, int]:
    width, height = comic.get("viewport") or (320, min(320, (comic.get("screen") or (640, 480))[1]))
    return width, height


class Layout:
    def __init__(self, sequence: "Table", viewport: tuple[int, int]) -> None:
        self.vertical = sequence.get("axis") != ScrollAxis.HORIZONTAL
        self.view = viewport[1 if self.vertical else 0]
        self.starts: list[int] = []
        self.sizes: list[int] = []
        end = 0
        for panel in sequence["panels"]:
            frame = panel.get("frame") or {}
            end += int(field(frame, "marginBefore", 0))
            self.starts.append(end)
            self.sizes.append(
                int(field(frame, "height" if self.vertical else "width", Settings.defaultFrameSize))
            )
            end += self.sizes[-1] + int(field(frame, "marginAfter", 0))
        self.last_scroll = max(0, end - self.view)

    def clamp(self, scroll: int) -> int:
        return max(0, min(scroll, self.last_scroll))

    def panel_at(self, position: int) -> int:
        """The first panel that ends after a position, or the number of panels."""
        low, high = 0, len(self.starts)
        while low < high:
            middle = low + high >> 1
            if self.starts[middle] + self.sizes[middle] > position:
                high = middle
            else:
                low = middle + 1
        return low

    def is_visible(self, index: int, scroll: int) -> bool:
        return index < len(self.starts) and -self.sizes[index] < self.starts[index] - scroll < self.view

    def centred(self, index: int) -> int:
        return self.clamp(self.starts[index] + (self.sizes[index] - self.view) // 2)

    def overhang(self, index: int) -> int:
        """How much longer than the viewport a panel is."""
        return max(0, self.sizes[index] - self.view)

    def _travel(self, index: int, scroll: int) -> int:
        return max(0, min(scroll + self.view - self.starts[index], self.sizes[index] + self.view))

    def done(self, index: int, scroll: int) -> int:
        """The panel's scroll percentage is done / whole: 1 if the sequence cannot scroll."""
        return self._travel(index, scroll) - self._travel(index, 0) if self.last_scroll else 1

    def whole(self, index: int) -> int:
        return max(1, self.done(index, self.last_scroll))

    def parallax_shift(self, index: int, scroll: int, thousandths: int) -> int:
        twice_off_centre = 2 * (self.starts[index] - scroll) + self.sizes[index] - self.view
        return (twice_off_centre * thousandths + 1000) // 2000
