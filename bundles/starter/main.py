"""Fly about and catch the stars. Change anything here and save: the game restarts."""

import random

import gfx
import pad

SPEED = 2

gfx.bundle()  # installs the art that lies beside this file
gfx.screen(320, 240)
gfx.backdrop(96, 176, 240)
HERO = gfx.id("game/hero_0")
STAR = gfx.id("game/star")

x, y, flip = 152, 192, 0
star_x, star_y = 220, 194
score = 0

while True:
    if pad.held(pad.LEFT):
        x, flip = max(x - SPEED, 0), gfx.FLIP_H
    if pad.held(pad.RIGHT):
        x, flip = min(x + SPEED, 304), 0
    if pad.held(pad.UP):
        y = max(y - SPEED, 0)
    if pad.held(pad.DOWN):
        y = min(y + SPEED, 192)

    if abs(x + 2 - star_x) < 12 and abs(y + 2 - star_y) < 12:
        score += 1
        star_x, star_y = random.randint(8, 300), random.randint(24, 190)

    gfx.sprite(STAR, star_x, star_y)
    gfx.sprite(HERO, x, y, flip)
    gfx.print(8, 8, f"STARS {score}")
    gfx.flip()  # shows the picture, sixty times a second
