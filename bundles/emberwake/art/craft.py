"""The aircraft. The player's points up, and the others down."""

import numpy as np
from colours import BRASS, CRIMSON, GLASS, IRON, IVORY, LIME, ORANGE, PINK, SHADOW, VIOLET
from sculpt import Model


def player(roll):
    m = Model(56, 56, roll)
    m.plate(IRON, [(15, 17), (17, 17), (17, 34), (15, 34)], 0.6)
    m.plate(IVORY, [(0, 41), (8, 43), (16, 51), (15, 54), (0, 49)], 1, 0.1)
    m.plate(IVORY, [(0, 18), (7, 22), (25, 33), (26, 41), (9, 39), (0, 41)], 1.2, 0.14)
    m.paint(ORANGE, [(18, 20), (23, 20), (23, 44), (18, 44)])
    m.paint(ORANGE, [(11, 44), (17, 44), (17, 55), (11, 55)])
    m.seam((10, 36), (25, 38))
    m.plate(IRON, [(4, 42), (9, 42), (8.5, 52), (4.5, 52)], 1)
    m.plate(ORANGE, (7, 35, 3.6, 12), 1.6, 0.08)
    m.plate(IVORY, [(0, 1), (2, 5), (4.5, 16), (5, 30), (3, 46), (0, 52)], 2, 0.14)
    m.paint(ORANGE, [(0, 0), (4, 0), (4, 10), (0, 8)])
    m.plate(GLASS, (0, 22, 3, 7), 1.4, 0.1)
    return m.pixels()


def dart():
    m = Model(40, 40)
    m.plate(CRIMSON, [(0, 10), (8, 9), (17, 2), (18, 12), (7, 25), (0, 27)], 1.2, 0.08)
    m.paint(IVORY, [(12, 0), (14.5, 0), (14.5, 22), (12, 22)])
    m.plate(IRON, [(0, 3), (3, 4), (5, 15), (3.5, 28), (0, 38)], 1.8, 0.1)
    m.plate(BRASS, (0, 23, 2.4, 5), 1.2, 0.15)
    return m.pixels()


def wasp():
    m = Model(52, 48)
    m.plate(IRON, [(9, 24), (12, 24), (11.5, 42), (9.5, 42)], 0.7, 0.1)
    m.plate(BRASS, [(0, 10), (12, 8), (21, 14), (24, 26), (21, 38), (17, 26), (9, 25), (0, 30)], 1.3, 0.08)
    for x in (12, 18):
        m.paint(IRON, [(x, 6), (x + 3, 6), (x - 1, 27), (x - 4, 27)])
    m.plate(IRON, (0, 20, 6.5, 18), 2.5, 0.05)
    m.seam((0, 10), (5, 9))
    m.seam((0, 15), (6, 14))
    m.lamp(PINK, (0, 27, 3.6, 5))
    return m.pixels()


def engine(m, x, y, size, ramp):
    m.plate(
        IRON,
        [(x - size * 0.7, y - size * 3.4), (x + size * 0.7, y - size * 3.4), (x + size, y), (x - size, y)],
        1.2,
    )
    m.plate(ramp, (x, y, size * 1.15, size * 2.7), size / 2, 0.05)
    m.seam((x - size, y - size), (x + size, y - size))
    m.plate(BRASS, (x, y + size * 2.1, size * 0.6, size * 0.8), size / 3, 0.1)


def bomber():
    m = Model(120, 88)
    m.plate(VIOLET, [(0, 6), (21, 2), (23, 10), (5, 20), (0, 20)], 1.2)
    m.plate(VIOLET, [(0, 32), (22, 30), (55, 22), (58, 36), (24, 56), (0, 62)], 1.8, 0.04)
    m.paint(IVORY, [(44, 10), (49, 10), (49, 60), (44, 60)])
    m.seam((8, 37), (23, 36), (55, 28))
    engine(m, 20, 48, 4.6, IRON)
    engine(m, 35, 42, 3.8, IRON)
    m.plate(IRON, [(0, 2), (4, 6), (9, 30), (10.5, 58), (7, 77), (0, 86)], 3.6, 0.08)
    for y in (20, 32, 60):
        m.seam((0, y), (9, y - 1))
    m.plate(BRASS, (0, 72, 4.5, 6.5), 2, 0.1)
    m.plate(VIOLET, (0, 45, 7.5, 7.5), 2)
    m.lamp(PINK, (0, 45, 4, 4))
    return m.pixels()


def boss():
    m = Model(320, 168)
    m.plate(IRON, [(22, 50), (30, 8), (58, 2), (62, 14), (44, 26), (42, 56)], 2)
    m.paint(CRIMSON, [(46, 0), (64, 0), (64, 30), (46, 30)])
    m.plate(
        IRON, [(0, 38), (60, 44), (120, 30), (152, 12), (157, 44), (128, 80), (62, 116), (0, 128)], 3, -0.06
    )
    m.plate(
        CRIMSON, [(24, 80), (66, 76), (124, 54), (152, 28), (154, 44), (126, 76), (61, 111), (24, 118)], 1.8
    )
    for x in (136, 145):
        m.paint(IVORY, [(x, 20), (x + 4, 20), (x + 4, 80), (x, 80)])
    m.seam((24, 54), (62, 56), (122, 41), (148, 24))
    for x in range(36, 140, 13):
        m.seam((x, 30), (x, 120 - x * 0.42))
    for x, y, size in ((52, 66, 8), (118, 52, 6)):
        engine(m, x, y, size, IRON)
    for x in (81, 89):
        m.plate(IRON, [(x - 2, 84), (x + 2, 84), (x + 1.5, 118), (x - 1.5, 118)], 0.9, 0.15)
    m.plate(BRASS, (85, 84, 15, 15), 1.6)
    m.plate(IRON, (85, 84, 11.5, 11.5), 4)
    m.lamp(PINK, (85, 85, 5, 5))
    m.plate(CRIMSON, [(14, 100), (33, 92), (36, 126), (24, 160), (19, 132)], 2.4)
    m.plate(IRON, [(0, 10), (12, 14), (25, 46), (29, 92), (20, 128), (8, 152), (0, 165)], 7, 0.06)
    m.plate(CRIMSON, [(0, 18), (6, 20), (12, 52), (0, 60)], 2.5)
    for y in range(36, 66, 6):
        m.seam((13, y), (21, y + 2))
    m.seam((0, 118), (22, 112))
    m.plate(BRASS, (0, 88, 21, 21), 2, 0.04)
    m.plate(IRON, (0, 88, 16, 16), 1, -0.35)
    m.lamp(PINK, (0, 88, 13, 13))
    m.plate(BRASS, [(0, 126), (10, 122), (6, 142), (0, 149)], 2, 0.1)
    return m.pixels()


def pickup(ramp, emblem):
    m = Model(30, 30)
    m.plate(IVORY, (0, 15, 13.5, 13.5), 1.2, 0.2)
    m.plate(ramp, (0, 15, 10.5, 10.5), 3, -0.08)
    m.plate(IVORY, emblem, 0.5, 0.45)
    return m.pixels()


def badge(ramp, shape):
    m = Model(20, 20)
    m.plate(ramp, shape, 2, 0.1)
    return m.pixels()


def shadow(pixels):
    """On the ground far below, at half the size."""
    return np.where(pixels[::2, ::2] > 0, SHADOW, 0).astype(np.uint8)


def all_craft():
    sprites = {"player": player(0), "dart": dart(), "wasp": wasp(), "bomber": bomber(), "boss": boss()}
    sprites |= {f"{name}_shadow": shadow(pixels) for name, pixels in sprites.items()}
    cross = [(0, 8), (2, 8), (2, 13), (7, 13), (7, 17), (2, 17), (2, 22), (0, 22)]
    shield = [(0, 1), (8, 4), (7.5, 12), (0, 19)]
    return sprites | {
        "player_left": player(-1),
        "player_right": player(1),
        "guns": pickup(GLASS, [(0, 7), (7, 15), (2.5, 15), (2.5, 22), (0, 22)]),
        "repair": pickup(LIME, cross),
        "shield": badge(LIME, shield),
        "shield_lost": badge(IRON[:5], shield),
        "bomb": badge(ORANGE, [(0, 1), (3, 7), (9, 10), (3, 13), (0, 19)]),
    }
