"""The meadow's palette. Each ramp is a list of indexes, dark to light."""

import numpy as np

RGB = np.zeros((256, 3), np.uint8)


def ramp(first, colours):
    indexes = list(range(first, first + len(colours.split())))
    RGB[indexes] = [list(bytes.fromhex(colour)) for colour in colours.split()]
    return indexes


GRASS = ramp(1, "3c7c40 4c9444 5ca848 6cb84c 88cc58")
LEAF = ramp(8, "183c34 20583c 2c7440 44943c 70b848 a0d860")
BLOSSOM = ramp(16, "583050 984878 c86890 e890ac f8b8c8 ffe0e4")
WATER = ramp(24, "3078c0 3c8cd0 50a8dc 88d0e8 e0f8f8")
SAND = ramp(32, "a88858 c8a868 e0c888 f0dca0")
WOOD = ramp(40, "402c28 68442c 906038")
STONE = ramp(48, "485060 707888 98a0a8 c8d0d0")
AMBER = ramp(56, "a03818 f07820 ffc040")
AZURE = ramp(60, "283888 4880f0 a0e0ff")
ROSE = ramp(64, "882068 f058a8 ffc0e0")
DARK, YELLOW = ramp(68, "281c30 ffe048")
[WHITE] = ramp(191, "ffffff")

# main.py gives these their blend modes.
[SHADOW] = ramp(200, "000000")
GAUZE = ramp(201, "c0e0ff ffffff")
GLOW = ramp(203, "281c00 584008 a08030")
FISH = ramp(206, "205898 f08848 f8e8d8")
