"""A wall of fire that sweeps up the screen, burning bullets and scorching enemies."""

import effects
import look
from groups import BULLETS, ENEMIES, WALL
from player import player

import gfx
import phy
import snd

_SPEED = 12
_GLOW = (223, 220, 217, 215, 214)  # additive colours, from the front edge back

_wall = phy.Actor(box=(-40, 0, look.WIDTH + 80, 24), screen=True, group=WALL, active=False)


def set_off():
    _wall.y, _wall.vy, _wall.active = look.HEIGHT, -_SPEED, True
    player.safe_for = max(player.safe_for, 60)
    snd.play("blast")


def _burn(wall, bullet):
    bullet.active = False


def _scorch(wall, enemy):
    enemy.hurt(3)


def update():
    if _wall.active:
        y = _wall.y
        phy.collide(WALL, BULLETS, _burn)
        phy.collide(WALL, ENEMIES, _scorch)
        if y % (3 * _SPEED) == 0:
            effects.fire(y * 7 % look.WIDTH, y + 20, -4)
        _wall.active = y > -40


def draw():
    if _wall.active:
        y = _wall.y
        for band in range(len(_GLOW)):
            gfx.rect(0, y + band * band * 2, look.WIDTH, band * 4 + 2, _GLOW[band])
