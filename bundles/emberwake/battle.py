"""One frame of play: who moves, who hits whom, and the order of drawing."""

import bomb
import effects
import hud
import look
from enemies import Enemy
from groups import BULLETS, ENEMIES, SHOTS
from player import player

import pad
import phy


def _shot_lands(shot, enemy):
    shot.active = False
    if enemy.health & 1:
        effects.flare(shot.x + 5, shot.y)
    enemy.hurt(1)


def update():
    phy.step()
    phy.each(ENEMIES, Enemy.update)
    phy.collide(SHOTS, ENEMIES, _shot_lands)
    bomb.update()
    if player.active:
        player.update()
        if pad.pressed(pad.B) and player.bombs:
            player.bombs -= 1
            bomb.set_off()
        if player.hit(BULLETS | ENEMIES):
            player.hurt()
    look.scroll()


def draw():
    phy.each(ENEMIES, Enemy.draw_shadow)
    look.draw_clouds()
    bomb.draw()
    player.draw_beneath()
    phy.draw()
    hud.draw()
