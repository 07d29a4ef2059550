"""Emberwake's palettes. Each ramp is an array of indexes, dark to light."""

import numpy as np

RGB = np.zeros((256, 3))


def ramp(first, count, stops):
    colours = np.array([list(bytes.fromhex(stop)) for stop in stops.split()])
    places = np.linspace(0, len(colours) - 1, count)
    for field in range(3):
        RGB[first : first + count, field] = np.interp(places, range(len(colours)), colours[:, field])
    return np.arange(first, first + count, dtype=np.uint8)


def shade(indexes, tone):
    """The ramp's index for each tone from 0 to 1."""
    return indexes[np.clip(np.rint(tone * (len(indexes) - 1)), 0, len(indexes) - 1).astype(int)]


SEA = ramp(1, 28, "061c40 0a2c58 0e4070 125c84 187c94 28a0a4 58c4b4 a8e4d0")
SAND = ramp(29, 8, "686858 a89868 d8c080 f8e4a8")
JUNGLE = ramp(37, 12, "08241c 10402c 206430 48903c 98c050")
ROCK = ramp(49, 8, "282c34 585860 908c88 d0c8b8")
[FOAM] = ramp(57, 1, "e8f8f0")
_GROUND = slice(1, 58)

[OUTLINE] = ramp(60, 1, "0c0818")
IVORY = ramp(61, 12, "283050 687498 b0bcd0 e8ecf0 ffffff")
ORANGE = ramp(73, 10, "481018 a83010 f06818 ffa838 fff0b0")
GLASS = ramp(83, 8, "081838 1058a0 30b8f0 e0ffff")
IRON = ramp(91, 12, "141020 383450 686484 a8a4bc ece8f4")
CRIMSON = ramp(103, 10, "280818 701028 c02838 f06858 ffd0b0")
BRASS = ramp(113, 10, "302010 785018 c89028 f8d058 fffcd0")
VIOLET = ramp(123, 10, "180c30 402070 7840b0 b880e0 f8e0ff")
PINK = ramp(133, 6, "680838 e01878 ff70b8 ffffff")
LIME = ramp(139, 6, "084020 20a040 90f060 ffffff")
FLAME = ramp(145, 8, "701810 d84010 ff9020 ffe070 ffffff")
ramp(191, 1, "ffffff")

# look.py gives these their blend modes.
[SHADOW] = ramp(192, 1, "000000")
SMOKE = ramp(193, 8, "182438 888898 f8f0f0")
CLOUD = ramp(201, 12, "183c68 6888b0 c8d8e8 ffffff")
FIRE = ramp(213, 16, "280400 701400 c03800 f87008 ffb030 ffe890 ffffff")
PLASMA = ramp(229, 8, "041828 084868 20a0d0 c0ffff")


def _lit(tint, haze):
    """Only the ground and the clouds change with the hour, so that what matters stays easy to see."""
    rgb = RGB.copy()
    for part in (_GROUND, CLOUD):
        rgb[part] = rgb[part] * tint + haze
    return np.clip(rgb, 0, 255).astype(np.uint8)


PALETTES = {
    "game": _lit(1, 0),
    "game.dusk": _lit((0.92, 0.66, 0.56), (24, 8, 22)),
    "game.storm": _lit((0.36, 0.46, 0.56), (4, 4, 12)),
}
