"""Paints the whole world. Everything repeats on a grid of 16-pixel plots, so that few tiles are needed."""

import numpy as np
from colours import AMBER, AZURE, BLOSSOM, GRASS, LEAF, ROSE, SAND, STONE, WATER, WHITE, WOOD, YELLOW

PLOTS = (80, 128)
PLOT = 16
rng = np.random.default_rng(7)
Y, X = np.indices(np.multiply(PLOTS, PLOT))
CORNER_Y, CORNER_X = np.indices(np.add(PLOTS, 1))


def rolling(wavelength):
    """Smooth noise at the plots' corners, mostly within -1..1."""
    angles, phases = rng.uniform(0, 2 * np.pi, (2, 10, 1, 1))
    along = CORNER_X * np.cos(angles) + CORNER_Y * np.sin(angles)
    return np.sin(along * 2 * np.pi / wavelength + phases).sum(axis=0) / 4


def grown(corners):
    padded = np.pad(corners, 1, mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).any(axis=(2, 3))


def coverage(corners):
    """For each pixel, 0 outside the marked corners to 1 inside, with a wavy edge."""
    down, across = (Y % PLOT + 0.5) / PLOT, (X % PLOT + 0.5) / PLOT
    blend = sum(
        corners[Y // PLOT + dy, X // PLOT + dx] * (down if dy else 1 - down) * (across if dx else 1 - across)
        for dy in (0, 1)
        for dx in (0, 1)
    )
    return blend + 0.12 * blend * (1 - blend) * (np.cos(2 * np.pi * across) + np.cos(2 * np.pi * down))


def speckled(base, *specks):
    tile = np.full((PLOT, PLOT), base, np.uint8)
    for colour in specks:
        y, x = rng.integers(0, PLOT - 1, 2)
        tile[y, x : x + 2] = colour
    return np.tile(tile, PLOTS)


def drawing(rows, **colours):
    return np.array([[colours.get(mark, 0) for mark in row] for row in rows.split()], np.uint8)


def lump(side, balls, ramp, roughness):
    """Overlapping balls (x, y, radius), lit from the top left and outlined."""
    y, x = np.indices((side, side))
    pixels = np.zeros((side, side), np.uint8)
    grain = rng.normal(0, roughness, (side // 2, side // 2)).repeat(2, 0).repeat(2, 1)
    for centre_x, centre_y, radius in balls:
        shine = 1 - np.hypot(x - centre_x + radius * 0.3, y - centre_y + radius * 0.5) / (radius * 1.5)
        shade = np.clip(1.6 + (shine - y / side * 0.45 + grain) * (len(ramp) - 1), 1, len(ramp) - 1)
        inside = np.hypot(x - centre_x, y - centre_y) <= radius
        pixels[inside] = np.take(ramp, shade.astype(int))[inside]
    pixels[grown(pixels > 0) & (pixels == 0)] = ramp[0]
    return pixels


def standing(thing, shadow_width):
    y, x = np.indices(thing.shape)
    side = len(thing)
    shadow = np.hypot((x - side * 0.53) / shadow_width, (y - side * 0.85) / (side * 0.13)) <= 1
    return np.where(thing > 0, thing, shadow * GRASS[0]).astype(np.uint8)


def tree(ramp):
    balls = [
        (24, 11, 9),
        (14, 15, 8),
        (33, 15, 8),
        (10, 24, 8),
        (37, 24, 8),
        (18, 27, 8),
        (30, 27, 8),
        (23, 19, 8),
    ]
    crown = lump(48, balls, ramp, 0.07)
    trunk = np.zeros_like(crown)
    trunk[30:43, 20:28] = np.take(WOOD, [0, 2, 2, 1, 2, 1, 1, 0])
    trunk[41:43, 19] = trunk[41:43, 28] = trunk[43, 20:28] = trunk[30:38, 20:28] = WOOD[0]
    return standing(np.where(crown > 0, crown, trunk), 18)


def flower(petal, heart):
    rows = "........ ...p.... ..php... ...p.... ...s.l.. .l.ss... ..ss.... ........"
    return drawing(rows, p=petal, h=heart, s=GRASS[0], l=GRASS[4])


def paint_terrain():
    """Grass, sand and water. The deep water is left at index 0, for the fish to show through."""
    river = abs(CORNER_X - 26 - CORNER_Y * 0.9 - 9 * np.sin(CORNER_Y / 7))
    deep = river < 2.2
    for x, y, radius in ((58, 30, 7), (18, 62, 7), (106, 18, 8)):
        deep |= np.hypot((CORNER_X - x) / 1.4, CORNER_Y - y) < radius + 2 * rolling(14)
    shallow = grown(deep)
    trail = abs(CORNER_Y - 44 + CORNER_X * 0.08 - 7 * np.sin(CORNER_X / 9)) < 1.2
    sand = grown(shallow) | trail
    lush = (rolling(22) + rolling(9) / 3 > 0.3) & ~grown(sand)

    world = np.full(Y.shape, GRASS[3], np.uint8)
    for corners, bands in (
        (lush, [(0.35, np.where((X + Y) % 2, GRASS[2], GRASS[3])), (0.6, GRASS[2])]),
        (
            sand,
            [
                (0.3, GRASS[1]),
                (0.42, SAND[0]),
                (0.5, SAND[1]),
                (0.62, speckled(SAND[2], SAND[1], SAND[3], SAND[3])),
            ],
        ),
        (shallow, [(0.15, SAND[1]), (0.32, WATER[4]), (0.43, WATER[3]), (0.62, WATER[2])]),
        (deep, [(0.1, WATER[1]), (0.45, WATER[0]), (0.8, 0)]),
    ):
        inside = coverage(corners)
        for threshold, colour in bands:
            world = np.where(inside > threshold, colour, world).astype(np.uint8)
    return world


def scatter(world, thing, grounds, count, density, grid=8):
    """Tries `count` places, and takes those that are bare ground of one of these colours."""
    height, width = thing.shape
    for y, x in rng.integers(0, np.array(world.shape) // grid, (count, 2)) * grid:
        place = world[y : y + height, x : x + width]
        is_bare = place.shape == thing.shape and place[0, 0] in grounds and (place == place[0, 0]).all()
        if is_bare and rng.random() < density[y // PLOT, x // PLOT]:
            np.copyto(place, thing, where=thing > 0)


def paint_world():
    world = paint_terrain()
    anywhere = np.ones(PLOTS)
    light, lush, water = GRASS[3], GRASS[2], 0
    scatter(world, tree(LEAF), [lush], 5000, anywhere)
    scatter(world, tree(BLOSSOM), [light], 400, rolling(30) + 0.3)
    scatter(world, tree(LEAF), [light], 90, anywhere)
    bush = lump(16, [(8, 6, 4.5), (5, 9, 3.6), (10, 9, 3.6)], LEAF, 0.08)
    scatter(world, standing(bush, 7), [light, lush], 350, anywhere)
    rock = lump(16, [(7, 8, 4.6), (11, 11, 2.6)], STONE, 0.04)
    scatter(world, standing(rock, 7), [light], 130, anywhere)
    for petal, heart in ((WHITE, YELLOW), (YELLOW, AMBER[1]), (ROSE[2], ROSE[1]), (AZURE[2], WHITE)):
        scatter(world, flower(petal, heart), [light, lush], 9000, rolling(16) - 0.3)
    for rows in (
        "........ ........ ..l..... ..d..l.. l.d.d... .dd.d... ........ ........",
        "........ ....l... .l..d... ..d.d.l. ..d..d.. ........ ........ ........",
        "........ ........ ........ .l...... .d...l.. .....d.. ........ ........",
    ):
        scatter(world, drawing(rows, l=GRASS[4], d=GRASS[1]), [light, lush], 2600, anywhere)
    ripple = "........ ........ ........ ..bbb... aa...aaa ........ ........ ........"
    scatter(world, drawing(ripple, a=WATER[1], b=WATER[2]), [water], 3000, anywhere)
    lily = "..gggg.. .glgppg. gglpwwpg ggggppgg ggg.gggg .g...gg. ..s..ss. ........"
    lily_colours = {"g": GRASS[2], "l": GRASS[4], "p": ROSE[1], "w": ROSE[2], "s": LEAF[1]}
    scatter(world, drawing(lily, **lily_colours), [water], 2500, rolling(12))
    return world
