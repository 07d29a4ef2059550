"""The camera, the parallax, and the time of day.

The map's bands scroll at their own speeds. What overlaps them, such as the sun and the far isles, is sprites
in BEHIND colours, which show only through the map's holes.
"""

import json
from array import array

import gfx

WIDTH = 640
CLOUDS, MOUNTAINS, HILLS, LEVEL, WATER = 32, 72, 168, 216, 456  # the first line of each band

# The palette's indexes, as art/colours.py lays them out.
SKY = (1, 80)
MODES = ((81, 96, gfx.BEHIND), (96, 104, gfx.ADDITIVE), (104, 106, gfx.TRANSLUCENT), (106, 107, gfx.SHADOW))

# Where the camera is when each time of day begins.
HOURS = ((3000, "game.sunset"), (7600, "game.twilight"), (10600, "game.night"))
FADE_FRAMES = 480
RIPPLE = (0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1)

with open("places.json") as file:
    _places = {name: array("h", numbers) for name, numbers in json.load(file).items()}
_ripples = array("h", bytes(2 * 480))
_plants = []
camera = clock = hour = last_camera = 0
dark = False


def places(name):
    """Where the level has things of that name."""
    numbers = _places[name]
    return [(numbers[i], numbers[i + 1]) for i in range(0, len(numbers), 2)]


def make():
    for name in ("oak", "maple", "bush", "flowers"):
        id = gfx.id("game/" + name)
        width, height = gfx.size(id)
        _plants.extend([(id, x - width // 2, y - height) for x, y in places(name)])


def start():
    global camera, clock, hour, dark, last_camera
    camera, clock, hour, dark = 0, 0, 0, False
    last_camera = gfx.background_size()[0] * 8 - WIDTH
    gfx.palette("game")
    gfx.sky(*SKY)
    for first, end, mode in MODES:
        for index in range(first, end):
            gfx.effect(index, mode)


def update(fox=None):
    """The camera eases towards the fox, and the day goes by as it travels."""
    global camera, clock, hour, dark
    clock += 1
    if fox:
        wanted = max(0, min(fox.x - 230, last_camera))
        camera += (wanted - camera + 4) // 8
    if hour < len(HOURS) and camera >= HOURS[hour][0]:
        gfx.fade(HOURS[hour][1], FADE_FRAMES)
        hour += 1
        dark = hour > 1
    for line in range(WATER, 480):
        _ripples[line] = RIPPLE[(line + clock // 5) % 16]


def repeat(name, scroll, y, period):
    id, x = gfx.id(name), -(scroll % period)
    while x < WIDTH:  # a range with a variable step would allocate
        gfx.sprite(id, x, y)
        x += period


def draw_distance():
    gfx.camera(camera, 0)
    gfx.split(CLOUDS, (camera // 16 + clock // 8) % 768, 0)
    gfx.split(MOUNTAINS, camera // 10 % 768, 0)
    gfx.split(HILLS, camera // 5 % 384, 0)
    gfx.split(LEVEL, camera, 0)
    gfx.split(WATER, 8 + (camera * 5 // 4 + clock // 2) % 64, 0)
    gfx.wave(_ripples)

    gfx.clip(0, 0, WIDTH, HILLS)
    if dark:
        gfx.sprite(gfx.id("game/stars"), 0, 4)
        gfx.sprite(gfx.id("game/moon"), 90, max(44, HILLS - (camera - HOURS[1][0]) // 32))
    gfx.sprite(gfx.id("game/sun"), 470, 20 + camera // 80)
    repeat("game/cumulus", camera // 24 + clock // 30 - 150, HILLS - 96, 900)
    gfx.clip()
    repeat("game/glints", camera // 4 + clock // 12, LEVEL + 4, WIDTH)
    repeat("game/far_isle", camera // 3 + 60, LEVEL - 8, 410)
    repeat("game/near_isle", camera // 2 + 420, LEVEL + 14, 760)


def draw_plants():
    for id, x, y in _plants:
        gfx.sprite(id, x - camera, y)


def draw_surf():
    gfx.sprite(gfx.id("game/surf"), -((camera * 5 // 4 + clock // 2) % 64), WATER - 14)
