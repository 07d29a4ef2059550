"""What the enemies fire."""

import compass
import spares
from groups import BULLET_LAYER, BULLETS
from player import player

import phy

spares.make(100, "game/bullet", BULLETS, BULLET_LAYER, box=(3, 3, 8, 8))


def at_player(x, y):
    return compass.towards(player.middle_x - x, player.middle_y - y)


def fan(x, y, direction, count=1, gap=3, speeds=compass.SLOW):
    """`count` bullets around a direction, `gap` directions apart."""
    direction -= (count - 1) * gap // 2
    for _ in range(count):
        phy.spawn(BULLETS, x - 7, y - 7, compass.across(speeds, direction), compass.down(speeds, direction))
        direction += gap
