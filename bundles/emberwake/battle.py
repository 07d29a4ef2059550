"""One frame of play: who moves, who hits whom, and the order of drawing."""

import effects
import hud
import look
import spares
from enemies import Enemy
from groups import BULLETS, ENEMIES, SHOTS
from player import player

import pad
import phy

_BOMB_DAMAGE = 30


def _shot_lands(shot, enemy):
    shot.active = False
    effects.flare(shot.x + 5, shot.y)
    enemy.hurt(1)


def _bombed(enemy):
    enemy.hurt(_BOMB_DAMAGE)


def _drop_bomb():
    player.bombs -= 1
    player.safe_for = max(player.safe_for, 60)
    spares.put_away(BULLETS)
    effects.blast(player.middle_x, player.middle_y - 90)
    phy.each(ENEMIES, _bombed)


def update():
    phy.step()
    phy.each(ENEMIES, Enemy.update)
    phy.collide(SHOTS, ENEMIES, _shot_lands)
    if player.active:
        player.update()
        if pad.pressed(pad.B) and player.bombs:
            _drop_bomb()
        if player.hit(BULLETS | ENEMIES):
            player.hurt()
    look.scroll()


def draw():
    phy.each(ENEMIES, Enemy.draw_shadow)
    look.draw_clouds()
    player.draw_beneath()
    phy.draw()
    hud.draw()
