"""Flat shapes, dithered gradients and the people, for the scenes to draw with."""

import numpy as np
from PIL import Image, ImageColor, ImageDraw

INK, PAPER, RED, NAVY, SKIN = "#2a1f33", "#f8ecd0", "#c8402f", "#2c3f70", "#d89468"
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16


class Sheet:
    """An image, and a pen that can be moved and scaled."""

    def __init__(self, width, height, colour=(0, 0, 0, 0)):
        self.image = Image.new("RGBA", (width, height), colour)
        self.draw = ImageDraw.Draw(self.image)
        self.at()

    def at(self, x=0, y=0, scale=1.0):
        self.x, self.y, self.scale = x, y, scale
        return self

    def _points(self, numbers):
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        return [(round(self.x + x * self.scale), round(self.y + y * self.scale)) for x, y in pairs]

    def shape(self, colour, *numbers):
        self.draw.polygon(self._points(numbers), colour)

    def box(self, colour, x, y, width, height):
        (left, top), (right, bottom) = self._points((x, y, x + width, y + height))
        self.draw.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), colour)

    def oval(self, colour, x, y, across, down=None, ring=0):
        corners = self._points((x - across, y - (down or across), x + across, y + (down or across)))
        self.draw.ellipse(corners, None if ring else colour, colour, max(1, round(ring * self.scale)))

    def line(self, colour, width, *numbers):
        self.draw.line(self._points(numbers), colour, max(1, round(width * self.scale)), "curve")

    def bands(self, top, bottom, *colours):
        """From the first colour to the last, dithered where two meet."""
        table = np.array([ImageColor.getcolor(colour, "RGBA") for colour in colours], np.uint8)
        y, x = np.indices((bottom - top, self.image.width))
        place = y // 2 * 2 / (bottom - top) * (len(colours) - 1)
        blend = np.clip((place % 1 - 0.5) * 2.5 + 0.5, 0, 1)
        self.image.paste(Image.fromarray(table[place.astype(int) + (blend > _BAYER[y % 4, x % 4])]), (0, top))

    def ridge(self, colour, level, swing, seed, step=22):
        rng, width = np.random.default_rng(seed), self.image.width
        tops = [
            (x, level + swing * (np.sin(x / 53 + seed) + rng.uniform(-0.4, 0.4)))
            for x in range(0, width + step, step)
        ]
        self.shape(colour, *np.ravel(tops), width + step, self.image.height, 0, self.image.height)

    def cracks(self, colour, top, bottom, seed):
        """Dried mud, in cells that grow towards the reader."""
        rng, rows, y, gap = np.random.default_rng(seed), [], top, 5.0
        while y < bottom + gap:
            rows.append((y, gap))
            y, gap = y + gap, gap * 1.28
        for y, gap in rows:
            x = -rng.uniform(0, 30)
            while x < self.image.width:
                wide, lift = gap * rng.uniform(2, 4), rng.uniform(-0.25, 0.25) * gap
                self.line(colour, 1, x, y, x + wide / 2, y + lift, x + wide, y, x + wide + lift * 3, y + gap)
                x += wide

    def tree(self, colour, x, y, length, seed, angle=-1.55, width=7):
        rng = np.random.default_rng(seed)
        end = x + length * np.cos(angle), y + length * np.sin(angle)
        self.line(colour, width, x, y, *end)
        for side in (-1, 1) if width > 1.2 else ():
            turn = angle + side * rng.uniform(0.25, 0.7)
            self.tree(
                colour, *end, length * rng.uniform(0.55, 0.8), rng.integers(1 << 30), turn, width * 0.62
            )

    def cloud(self, colour, x, y, size):
        for across, up, radius in ((-1.5, 0, 0.5), (-0.7, 0.3, 0.75), (0.3, 0.45, 0.95), (1.3, 0.1, 0.6)):
            self.oval(colour, x + across * size, y - up * size, radius * size * 1.2, radius * size)

    def ines(self, x, y, scale=1.0, climbing=False):
        """Her feet are at (x, y); she is 48 tall."""
        self.at(x, y, scale)
        self.line(INK, 3, -2, -16, -4, -8, -4, -1)
        self.line(INK, 3, 2, -16, 5, -10, 4, -6 if climbing else -1)
        self.shape(NAVY, -5, -35, 5, -35, 8, -14, -8, -14)
        for side in (-1, 1):
            hand = (7 * side, -45 + 3 * side) if climbing else (8 * side, -20)
            self.line(NAVY, 3, 4 * side, -33, 8 * side, -36 if climbing else -27, *hand)
            self.oval(SKIN, *hand, 1.2)
        self.line(RED, 1.5, 4, -35, -6, -22)
        self.box(RED, -11, -24, 9, 8)
        self.oval("#b8b4c0" if climbing else SKIN, 0, -39, 4)
        self.oval("#b8b4c0", 0 if climbing else -4, -38, 2.2)
        self.shape(NAVY, -5, -42, -4, -47, 5, -47, 5, -43, 5 if climbing else 8, -42)
        self.at()

    def house(self, x, ground, width, height, wall, shade, hole):
        """With no roof but a rafter or two."""
        top, middle = ground - height, x + width / 2
        self.shape(
            shade,
            x + width,
            ground,
            x + width,
            top,
            x + width * 1.2,
            top + 9,
            x + width * 1.45,
            top + 4,
            x + width * 1.45,
            ground,
        )
        self.line(
            hole, 2, middle, top - width * 0.4, x + width * 1.1, top - width * 0.3, x + width * 1.4, top + 4
        )
        self.shape(wall, x, ground, x, top, middle, top - width * 0.42, x + width, top, x + width, ground)
        self.box(wall, x + width * 0.14, top - width * 0.4, width * 0.14, width * 0.4)
        for across, down, tall in (
            (0.16, 0.1, 0.24),
            (0.62, 0.1, 0.24),
            (0.16, 0.52, 0.24),
            (0.6, 0.52, 0.48),
        ):
            self.box(hole, x + width * across, top + height * down, width * 0.22, height * tall)

    def church(self, x, ground, scale, wall, shade, hole):
        self.at(x, ground, scale)
        self.shape(shade, 10, 0, 10, -30, 44, -30, 54, -16, 54, 0)
        self.box(wall, -12, -62, 24, 62)
        self.box(shade, 6, -62, 6, 62)
        self.shape(hole, -15, -62, 0, -100, 15, -62)
        self.line(hole, 1, 0, -100, 0, -110)
        self.line(hole, 1, -3, -106, 3, -106)
        for left, top in ((-7, -54), (20, -18), (34, -18)):
            self.box(hole, left, top, 8, 12)
            self.oval(hole, left + 3.6, top, 3.6)
        self.at()
