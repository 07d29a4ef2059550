"""Sprite: one bitmap at a position."""

import canvas
import gfx
from canvas import Canvas
from scene import Renderable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from scene import Modification

# What a plain sprite's kind leaves as it is. A property could use the scratch while a scroll box has it.
_RELIED_ON = ("paint", "size", "x", "y", "id", "flags")


class Sprite(Renderable):
    """Shows a region's name, an id or a Canvas. `flags` are those of `gfx.sprite`."""

    flags = 0
    id: int | None = None
    _own: Canvas | None = None

    def __init__(
        self, image: "str | int | Canvas | None", x: float = 0, y: float = 0, layer: float = 0
    ) -> None:
        super().__init__(x, y, layer)
        if type(self) is Sprite:  # like `drawn`; a subclass may keep it in the class, or work it out
            self.flags = 0
        self.show(image)

    def show(self, image: "str | int | Canvas | None") -> None:
        """Change the bitmap. A Canvas stays yours to free."""
        id = gfx.id(image) if isinstance(image, str) else image.id if isinstance(image, Canvas) else image
        if id is None and image is not None:
            raise ValueError(f"no bitmap '{image}' in the bundle")
        if self._own and id != self.id:
            self._own.free()
            self._own = None
        before, self.id = self.id, id
        if id is None or before is None:
            self._plain = id is not None and self._is_plain()

    def _is_plain(self) -> bool:
        kind = type(self)
        for name in () if kind is Sprite else _RELIED_ON:
            if getattr(kind, name) is not getattr(Sprite, name):
                return False
        return self.id is not None and self._actor is None

    def own(self, made: Canvas) -> "Self":
        """Show a canvas, and free it when it is replaced or the sprite is freed."""
        self.show(made)
        self._own = made
        return self

    def paint(self, x: float, y: float) -> None:
        if self.id is not None:
            gfx.sprite(self.id, x, y, self.flags)

    def size(self) -> tuple[int, int]:
        return (0, 0) if self.id is None else gfx.size(self.id)

    def copy(self) -> "Self":
        twin = super().copy()
        if self._own is None:
            return twin
        twin._own = None
        return twin.own(canvas.copy(self._own))

    def modify(self, *modifications: "Modification") -> "Self":
        from scene.modify import chain

        return self if self.id is None else self.own(chain(self.id, *modifications))

    def free(self) -> None:
        if self._own is None:  # a third quicker
            self.id, self._plain = None, False
        else:
            self.show(None)
        super().free()
