"""Text: any value, written in a font, as one entry of the display list."""

import canvas
from scene.sprite import Sprite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from scene import Modification

_INK = 191


class Text(Sprite):
    """Shows `str(value)`, or of a function its result. `value`, `index` and `font` can change."""

    _modifications: "tuple[Modification, ...]" = ()
    _written: object = None
    _index = 0
    _font: canvas.Font | None = None

    def __init__(
        self,
        value: object,
        x: float = 0,
        y: float = 0,
        layer: float = 0,
        index: int = _INK,
        font: canvas.Font | None = None,
    ) -> None:
        super().__init__(None, x, y, layer)
        self.value, self.index, self.font = value, index, font or canvas.font()

    def _refresh(self) -> None:
        value = self.value() if callable(self.value) else self.value
        if type(value) is not int:  # comparing an int allocates nothing
            value = value if isinstance(value, str) else str(value)
        if value == self._written and self.index == self._index and self.font is self._font:
            return
        if self._freed:
            raise self._used_after_free()
        text, font = str(value), self.font
        self.show(None)
        if font.width(text):
            made = canvas.Canvas(font.width(text), font.height * (text.count("\n") + 1))
            self.own(made)
            made.text(0, 0, text, self.index, font)
            if self._modifications:
                super().modify(*self._modifications)
        self._written, self._index, self._font = value, self.index, font

    def paint(self, x: float, y: float) -> None:
        self._refresh()
        super().paint(x, y)

    def size(self) -> tuple[int, int]:
        self._refresh()
        return super().size()

    def modify(self, *modifications: "Modification") -> "Self":
        """They are applied again whenever the text changes."""
        self._refresh()
        super().modify(*modifications)
        self._modifications += modifications
        return self
