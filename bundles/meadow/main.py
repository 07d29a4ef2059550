"""A meadow under 256 sprites. It drifts by itself until a button is pressed; then the pad steers."""

import math
import random

import gfx
import pad

# The modes of the indexes that art/colours.py keeps for effects.
EFFECTS = (
    (gfx.SHADOW, (200,)),
    (gfx.TRANSLUCENT, (201, 202)),  # wings and dandelion down
    (gfx.ADDITIVE, (203, 204, 205)),  # the fireflies' glow
    (gfx.BEHIND, (206, 207, 208)),  # fish, seen only through the map's holes: the deep water
)
BUTTONS = (pad.UP, pad.DOWN, pad.LEFT, pad.RIGHT, pad.A, pad.B, pad.START, pad.SELECT)
FLOCK_SIZE = 16
FLUTTER = (0, 1, 2, 1)
CYCLE = 128  # frames after which every animation repeats
# A sprite that leaves by one edge comes back by the other, so that all 256 always show.
MARGIN = 15
ACROSS, DOWN = 640 + MARGIN, 480 + MARGIN


def animation(name, order, frames_a_pose):
    poses = [gfx.id(f"game/{name}_{pose}") for pose in order]
    return [poses[step // frames_a_pose % len(poses)] for step in range(CYCLE)]


def wobble(pixels, turns):
    return [round(pixels * math.sin(2 * math.pi * turns * step / CYCLE)) for step in range(CYCLE)]


def make_flocks():
    """Sixteen flocks, rearmost first. Speeds are in sixteenths of a pixel a frame."""
    flocks = []
    for poses, bob, speeds in (
        (animation("fish", (0, 1), 16), wobble(2, 1), ((9, 1), (-7, -2))),
        (animation("firefly", (0, 1), 16), wobble(5, 1), ((3, -4), (-4, -2), (2, 3))),
        (animation("bee", (0, 1), 2), wobble(3, 4), ((21, 3), (-18, -4))),
        (animation("amber", FLUTTER, 4), wobble(7, 2), ((11, -6), (-9, 5))),
        (animation("azure", FLUTTER, 4), wobble(9, 1), ((-12, -5), (8, 7))),
        (animation("rose", FLUTTER, 4), wobble(6, 2), ((6, -9), (-13, 2))),
        (animation("seed", (0,), CYCLE), wobble(6, 1), ((13, -3), (17, -5), (10, -7))),
    ):
        for speed_x, speed_y in speeds:
            members = [
                (random.randrange(ACROSS), random.randrange(DOWN), random.randrange(CYCLE))
                for _ in range(FLOCK_SIZE)
            ]
            flocks.append((poses, bob, speed_x, speed_y, gfx.FLIP_H if speed_x < 0 else 0, members))
    return flocks


def draw(flocks, frame, camera_x, camera_y):
    # The inner loop runs 256 times a frame: locals are MicroPython's fastest names.
    sprite, margin, across, down, last_step = gfx.sprite, MARGIN, ACROSS, DOWN, CYCLE - 1
    for poses, bob, speed_x, speed_y, flags, members in flocks:
        dx = (frame * speed_x >> 4) - camera_x
        dy = (frame * speed_y >> 4) - camera_y
        for x, y, phase in members:
            step = (frame + phase) & last_step
            sprite(poses[step], (x + dx) % across - margin, (y + dy + bob[step]) % down - margin, flags)


def main():
    gfx.bundle()
    gfx.backdrop(40, 108, 184)
    for mode, indexes in EFFECTS:
        for index in indexes:
            gfx.effect(index, mode)
    flocks = make_flocks()
    columns, rows = gfx.background_size()
    right, bottom = columns * 8 - 640, rows * 8 - 480
    x, y, speed_x, speed_y = 400, 200, 1, 1
    drifting = True
    frame = 0
    while True:
        if drifting:
            for button in BUTTONS:
                if pad.held(button):
                    drifting = False
            if not 0 <= x + speed_x <= right:
                speed_x = -speed_x
            if not 0 <= y + speed_y <= bottom:
                speed_y = -speed_y
        if not drifting:
            pace = 8 if pad.held(pad.A) else 3
            speed_x = pace * (pad.held(pad.RIGHT) - pad.held(pad.LEFT))
            speed_y = pace * (pad.held(pad.DOWN) - pad.held(pad.UP))
        x = min(max(x + speed_x, 0), right)
        y = min(max(y + speed_y, 0), bottom)
        gfx.camera(x, y)
        draw(flocks, frame, x, y)
        gfx.flip()
        frame = (frame + 1) & 0xFFFFFF  # stays a small int, even times a speed


main()
