"""Builds a shaded sprite from rounded plates, drawn large and then reduced."""

import numpy as np
from colours import OUTLINE, shade
from PIL import Image, ImageDraw, ImageFilter

ZOOM = 4
LIGHT = np.array([-0.5, -0.6, 0.62])


def blurred(mask, radius):
    """A Gaussian blur that wraps round at the edges."""
    down, across = np.fft.fftfreq(mask.shape[0])[:, None], np.fft.rfftfreq(mask.shape[1])
    gain = np.exp(-2 * (np.pi * radius) ** 2 * (down**2 + across**2))
    return np.fft.irfft2(np.fft.rfft2(mask) * gain, mask.shape)


def lit(height):
    """How much light each point of a relief catches: 0.62 where it is flat."""
    down = (np.roll(height, -1, 0) - np.roll(height, 1, 0)) / 2
    across = (np.roll(height, -1, 1) - np.roll(height, 1, 1)) / 2
    return (LIGHT[2] - across * LIGHT[0] - down * LIGHT[1]) / np.sqrt(1 + down**2 + across**2)


def outlined(pixels):
    grown = np.asarray(Image.fromarray(pixels).filter(ImageFilter.MaxFilter(3))) > 0
    sides = sum(np.roll(pixels > 0, step, axis) for step in (-1, 1) for axis in (0, 1)) > 0
    return np.where(grown & sides & (pixels == 0), OUTLINE, pixels).astype(np.uint8)


class Model:
    """x counts from the middle, and every shape is mirrored. `roll` tips it to one side."""

    def __init__(self, width, height, roll=0.0):
        self.size, self.roll = (width * ZOOM, height * ZOOM), roll
        self.tone = np.zeros(self.size[::-1])
        self.material = np.zeros(self.size[::-1], int)
        self.ramps = [np.zeros(1, np.uint8)]

    def _mask(self, shape, line=0):
        """Three or more points make a polygon, and (x, y, x radius, y radius) an ellipse."""
        if not isinstance(shape[0], tuple):
            x, y, across, down = shape
            turn = np.linspace(0, 2 * np.pi, 48)
            shape = list(zip(x + across * np.cos(turn), y + down * np.sin(turn), strict=True))
        image = Image.new("L", self.size)
        for side in (-1, 1):
            squeeze = 1 - abs(self.roll) * 0.12 - self.roll * side * 0.12
            points = [(self.size[0] / 2 - 0.5 + side * x * squeeze * ZOOM, y * ZOOM) for x, y in shape]
            if line:
                ImageDraw.Draw(image).line(points, 1, line)
            else:
                ImageDraw.Draw(image).polygon(points, 1)
        return np.asarray(image) > 0

    def _colour(self, mask, ramp):
        self.ramps.append(ramp)
        self.material[mask] = len(self.ramps) - 1

    def plate(self, ramp, shape, bulge=1.5, bright=0.0):
        mask = self._mask(shape)
        self.tone -= 0.3 * blurred(np.roll(mask, (ZOOM * 3 // 2, ZOOM), (0, 1)), ZOOM)
        light = lit(blurred(mask, bulge * ZOOM) * bulge * ZOOM * 3.2)
        across = np.linspace(1, -1, self.size[0])
        tone = 0.1 + 0.66 * light + 0.3 * np.clip(light, 0, 1) ** 10 + across * (0.07 + 0.2 * self.roll)
        self.tone[mask] = tone[mask] + bright
        self._colour(mask, ramp)

    def paint(self, ramp, shape):
        self._colour(self._mask(shape) & (self.material > 0), ramp)

    def seam(self, *points):
        self.tone[self._mask(points, line=3)] -= 0.28

    def lamp(self, ramp, shape):
        mask = self._mask(shape)
        glow = blurred(mask, np.sqrt(mask.sum()) / 5)
        self.tone[mask] = (glow[mask] / glow.max()) ** 1.6
        self._colour(mask, ramp)

    def pixels(self):
        width, height = self.size[0] // ZOOM, self.size[1] // ZOOM
        material = self.material[ZOOM // 2 :: ZOOM, ZOOM // 2 :: ZOOM]
        pixels = np.zeros((height, width), np.uint8)
        for number, ramp in enumerate(self.ramps):
            mine = self.material == number
            total, count = (
                a.reshape(height, ZOOM, width, ZOOM).sum((1, 3)) for a in (self.tone * mine, mine)
            )
            pixels[material == number] = shade(ramp, total / np.maximum(count, 1))[material == number]
        return outlined(pixels)
