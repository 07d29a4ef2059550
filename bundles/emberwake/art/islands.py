"""The sea and its islands, from blocks of 32 pixels that depend only on the depth at their four corners."""

import numpy as np
from colours import FOAM, JUNGLE, ROCK, SAND, SEA, shade
from glows import distance, noise
from sculpt import lit

BLOCK = 32
COLUMNS, ROWS, SCREEN_ROWS = 20, 112, 15
SHAPE = (BLOCK, BLOCK)
DEEP, SHALLOW, LAND = range(3)
_Y, _X = np.indices(SHAPE) + 0.5
_INSIDE = np.clip((1 - distance(*SHAPE)) * 3, 0, 1)  # where a variant may differ


def _ripples(seed):
    swell = noise((3 * BLOCK, BLOCK), 3.4, seed)[::3]
    return 0.45 * swell + 1.5 * np.clip(swell - 1.15, 0, 1)


def _canopy(seed):
    """The height of round treetops."""
    height, rng = np.zeros(SHAPE), np.random.default_rng(seed)
    for y, x in (np.indices((3, 3)).reshape(2, -1).T + rng.random((9, 2)) * 0.8) * BLOCK / 3:
        away = np.hypot((_X - x + 16) % BLOCK - 16, (_Y - y + 16) % BLOCK - 16)
        height = np.maximum(height, np.sqrt(np.clip(rng.uniform(5.5, 8) ** 2 - away**2, 0, None)))
    return height + 0.4 * noise(SHAPE, 0.7, seed)


def block(corners, variant):
    (a, b), (c, d) = corners
    u, v = _X / BLOCK, _Y / BLOCK
    level = (a * (1 - u) + b * u) * (1 - v) + (c * (1 - u) + d * u) * v
    level = level + noise(SHAPE, 3, 1) * 0.07 * np.abs(np.sin(np.pi * level))
    own = _INSIDE * (variant > 0)
    ripples = _ripples(0) * (1 - own) + _ripples(10 + variant) * own
    canopy = np.where(own > 0.7, _canopy(20 + variant), _canopy(20))

    pixels = shade(
        SEA, np.interp(level, (0, 0.5, 1, 1.25, 1.45), (0.25, 0.36, 0.56, 0.7, 0.95)) + 0.04 * ripples
    )
    surf = (np.abs(level - 1.3) < 0.016) & (ripples > -0.1)
    pixels[surf] = SEA[-1]
    pixels[level > 1.42] = FOAM
    beach = shade(SAND, np.interp(level, (1.46, 1.58), (0.4, 0.85)) + 0.05 * noise(SHAPE, 0.5, 2))
    pixels = np.where(level > 1.46, beach, pixels)
    trees = level + 0.04 * canopy > 1.92
    pixels[(level + 0.04 * np.roll(canopy, (2, 2), (0, 1)) > 1.88) & (level > 1.5)] = SAND[1]
    pixels = np.where(trees, shade(JUNGLE, 0.45 * lit(canopy * 0.8) + 0.055 * canopy), pixels)
    if variant == 3 and a != DEEP:
        crag = 1 - distance(*SHAPE) * (1.2 if a == LAND else 1.9) + 0.13 * noise(SHAPE, 2, 5)
        if a == SHALLOW:
            pixels[crag > -0.16] = SEA[-2]
        pixels = np.where(crag > 0, shade(ROCK, 0.05 + 0.85 * lit(np.clip(crag, 0, 1) * 12)), pixels)
    return pixels


def depths():
    """The corners' levels. They wrap round from top to bottom, and neighbours differ by one at most."""
    shape = (ROWS, 2 * COLUMNS)
    field = (noise(shape, 2.3, 12) + 0.35 * noise(shape, 0.9, 7))[:, : COLUMNS + 1]
    field += 0.55 * np.linspace(-1, 1, COLUMNS + 1) ** 2 - 0.2
    land = np.pad(field > 0.8, ((0, 0), (1, 1)))
    near = sum(np.roll(land, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) > 0
    return land[:, 1:-1].astype(int) + (near[:, 1:-1] | (field > 0.3))


def paint_world():
    """Its last screen repeats its first, so that it can scroll for ever."""
    levels, rng = depths(), np.random.default_rng(0)
    levels = np.vstack([levels, levels[:1]])
    made, rows = {}, []
    for y in range(ROWS):
        rows.append([])
        for x in range(COLUMNS):
            corners = levels[y : y + 2, x : x + 2]
            variant = 0
            if corners.min() == corners.max():
                variant = rng.integers(7) if corners[0, 0] == DEEP else rng.choice(4, p=(0.3, 0.3, 0.3, 0.1))
            key = (corners.tobytes(), variant)
            if key not in made:
                made[key] = block(corners, variant)
            rows[-1].append(made[key])
    return np.block(rows + rows[:SCREEN_ROWS]).astype(np.uint8)
