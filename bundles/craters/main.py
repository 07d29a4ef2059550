"""Craters: bomb the hills away. LEFT and RIGHT fly, A drops a bomb. Left alone, the saucer flies itself."""

import random

import gfx
import pad
import phy
from canvas import Canvas, copy
from particles import Particles
from scene import Composite, Renderable
from scene.emitter import Emitter
from scene.modify import outline
from scene.sprite import Sprite
from scene.text import Text

WIDTH, DEPTH, SURFACE = 448, 48, 184  # of the ground, and the line on which its canvas starts
SOIL, MOSS, FIRE, METAL, DARK_GREEN, GREEN, WHITE = 64, 72, 80, 88, 100, 101, 191
BLAST = 11
SPARKS = 1000

gfx.bundle()
gfx.screen(320, 240)
gfx.sky(1, 60)


def make_ground():
    ground = Canvas(WIDTH, DEPTH)
    for band in range(6):
        ground.clip(0, band * 8, WIDTH, 8)
        ground.noise((SOIL + 7 - band, SOIL + 6 - band, SOIL + 6 - band), band)
    ground.clip()
    skyline = [(x, random.randint(2, 22)) for x in range(0, WIDTH + 1, 32)]
    for index, depth in ((MOSS, 4), (MOSS + 1, 1), (0, -1)):
        ground.polygon([(0, -9)] + [(x, y + depth) for x, y in skyline] + [(WIDTH, -9)], index, True)
    return ground


class Radar(Renderable):
    """The ground at a quarter of its size, with a blip for each actor."""

    def __init__(self, x, y):
        super().__init__(x, y)
        self.chart = Canvas(*self.size())
        self.chart.warp(ground, (4, 0, 0, 0, 4, -64))
        self.chart.recolour([DARK_GREEN] + [GREEN] * 255)
        self.screen = copy(self.chart)

    def size(self):
        return WIDTH // 4, 28

    def dig(self, x, y):
        for sheet in (self.chart, self.screen):
            sheet.circle(x // 4, y // 4 + 16, BLAST // 4, DARK_GREEN, True)

    def update(self):
        self.screen.restore(self.chart)  # only where the blips were
        self.screen.fill(WHITE, saucer.x // 4, 2, 4, 2)
        if bomb.active:
            self.screen.fill(FIRE + 4, bomb.x // 4, bomb.y // 8, 1, 2)

    def paint(self, x, y):
        gfx.sprite(self.screen.id, x, y)


def drop_bomb():
    bomb.x, bomb.y, bomb.vx, bomb.vy, bomb.active = saucer.x + 7, saucer.y + 8, saucer.vx, 0, True


def explode(x, y):
    ground.circle(x, y - SURFACE, BLAST, 0, True)
    radar.dig(x, y - SURFACE)
    blast.move_to(x - 80, y - 104)
    blast.particles.clear()
    for ring in range(1, 5):
        blast.particles.emit(SPARKS // 4, 80, 104, FIRE, 24 + 10 * ring, vy=-0.5 * ring, spread=0.4 * ring)
    bomb.active = False


ground = make_ground()
saucer = phy.Actor(phy.animation(["game/saucer_0", "game/saucer_1"], 200), 170, 56, vx=1, collides=False)
bomb = phy.Actor("game/bomb", 150, 176, gravity=0.08, vy=4, collides=False)

world = Composite([Sprite(ground, 0, SURFACE)])
blast = world.add(Emitter(160, 120, Particles(SPARKS, gravity=0.06, shades=6), layer=1))
radar = Radar(204, 4)
craters, piloted = 0, False
score = Text(lambda: craters, 44, 4, index=FIRE + 4)
panel = Composite([radar, Text("Craters", 4, 3).modify((outline, METAL)), score])

while True:
    steer = pad.held(pad.RIGHT) - pad.held(pad.LEFT)
    piloted = piloted or steer != 0 or pad.pressed(pad.A)
    if piloted:
        saucer.approach(2 * steer, None, 0.125)
    elif not 8 < saucer.x < WIDTH - 26:
        saucer.vx = 1 if saucer.x <= 8 else -1
    if not bomb.active and (pad.pressed(pad.A) or not piloted):
        drop_bomb()
    phy.step()
    if not 0 <= saucer.x <= WIDTH - 18:
        saucer.x, saucer.vx = max(0, min(saucer.x, WIDTH - 18)), 0
    if bomb.active and (ground.pixel(bomb.x + 2, bomb.bottom - SURFACE) or bomb.bottom >= SURFACE + DEPTH):
        explode(bomb.x + 2, bomb.bottom)
        craters += 1

    left = max(0, min(saucer.x - 151, WIDTH - 320))
    world.update()
    panel.update()
    gfx.camera(left, 0)
    gfx.rect(0, SURFACE + DEPTH, 320, 8, SOIL)
    world.draw(-left, 0)
    phy.draw()
    panel.draw()
    gfx.flip()
