"""The sprites: 16x16, facing right. There are 16, so that all reach the pool in the first frame."""

import numpy as np
from colours import AMBER, AZURE, DARK, FISH, GAUZE, GLOW, ROSE, SHADOW, WHITE, WOOD, YELLOW

Y, X = np.indices((16, 16))


def oval(x, y, half_width, half_height):
    return np.hypot((X - x) / half_width, (Y - y) / half_height) <= 1


def paint(*layers):
    pixels = np.zeros((16, 16), np.uint8)
    for shape, colour in layers:
        pixels[shape] = colour
    return pixels


def butterfly(colours, spread):
    def wings(inset):
        shape = np.zeros((16, 16), bool)
        for reach, y, radius in ((3.9, 3.6, 3.6), (3, 8.6, 2.8)):
            for side in (-1, 1):
                shape |= oval(7 + side * reach * spread, y, (radius - inset) * spread + 0.2, radius - inset)
        return shape

    return paint(
        (oval(7, 14.5, 1 + 3.5 * spread, 1), SHADOW),
        *((wings(inset), colour) for inset, colour in zip((0, 0.9, 2.1), colours, strict=True)),
        ((X == 7) & (Y >= 3) & (Y <= 9), DARK),
    )


def bee(lift):
    body = oval(8, 8, 4.6, 2.7)
    return paint(
        (oval(8, 14.5, 3.5, 1), SHADOW),
        (oval(8, 8, 5.6, 3.6) | (Y == 8) & (X > 1) & (X < 8), DARK),
        (body, AMBER[2]),
        (body & (Y < 9), YELLOW),
        (body & ((X == 5) | (X == 8)) | (X == 11) & (Y == 7), DARK),
        (oval(5 - lift / 2, 2.5 + lift, 2.4, 2.6 - lift / 2), GAUZE[0]),
        (oval(8 - lift / 2, 2.5 + lift, 2, 2.6 - lift / 2), GAUZE[1]),
    )


def firefly(size):
    rings = zip((7.6, 5.2, 3.2, 1.6), (*GLOW, WHITE), strict=True)
    return paint(*((oval(7.5, 7.5, radius * size, radius * size), colour) for radius, colour in rings))


def seed(lean):
    stalk = X == np.rint(7 + lean * (Y - 6))
    down = oval(7, 6, 5.4, 5) & (Y <= 6 - lean * (X - 7))
    rays = (X == 7) | (abs(X - 7) == 6 - Y) | (Y == 6)
    return paint(
        (down, GAUZE[1]),
        (down & rays | stalk & (Y > 5) & (Y < 12), WHITE),
        (stalk & (Y >= 12) & (Y < 14), WOOD[1]),
    )


def fish(bend):
    bent = Y - 6 - bend * ((15 - X) / 11) ** 2
    body = (np.hypot((X - 10) / 5.6, bent / 2.6) <= 1) | (X < 5) & (abs(bent) <= 3 - X * 0.55)
    return paint(
        (np.roll(body, 4, axis=0), FISH[0]),
        (body, FISH[1]),
        (body & (oval(11, 5, 1.6, 1.6) | oval(7, 7, 1.4, 1.4) | (X < 2)), FISH[2]),
    )


def all_sprites():
    kinds = {
        "bee": [bee(0), bee(2)],
        "firefly": [firefly(0.8), firefly(1)],
        "fish": [fish(-1), fish(1)],
        "seed": [seed(-0.25)],
    }
    for name, colours in {"amber": AMBER, "azure": AZURE, "rose": ROSE}.items():
        kinds[name] = [butterfly(colours, spread) for spread in (1, 0.75, 0.42)]
    return {f"{name}_{n}": pose for name, poses in kinds.items() for n, pose in enumerate(poses)}
