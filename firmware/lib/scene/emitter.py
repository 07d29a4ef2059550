"""Emitter: particles with a canvas of their own."""

import gfx
from canvas import Canvas
from particles import Particles
from scene import Renderable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self


class Emitter(Renderable):
    """Shows the part of `particles` from (0, 0) to (width, height), and frees them with itself."""

    def __init__(
        self, width: int, height: int, particles: Particles, x: float = 0, y: float = 0, layer: float = 0
    ) -> None:
        super().__init__(x, y, layer)
        self.particles, self._canvas = particles, Canvas(width, height)

    def update(self) -> None:
        self.particles.step()
        self._canvas.erase()
        self.particles.draw(self._canvas)

    def paint(self, x: float, y: float) -> None:
        if self.particles.count:
            gfx.sprite(self._canvas.id, x, y)

    def size(self) -> tuple[int, int]:
        return self._canvas.width, self._canvas.height

    def copy(self) -> "Self":
        twin = super().copy()
        twin.particles, twin._canvas = self.particles.copy(), Canvas(*self.size())
        twin.particles.draw(twin._canvas)
        return twin

    def free(self) -> None:
        if not self._freed:  # a composite that still holds it frees it too
            self.particles.free()
            self._canvas.free()
        super().free()
