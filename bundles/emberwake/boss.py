"""The Stormcrow: it changes its attack as it is worn down, and burns more each time."""

import bomb
import bullets
import compass
import effects
from enemies import Dart, Enemy
from groups import BOSS, CRAFT_LAYER, SMOKE_LAYER

_GUN_X = 85  # from the middle
_WOUNDS = (-112, 62, -50, 124)
_DYING_FRAMES = 200


class Boss(Enemy):
    name, kind, strength, speed, worth = "boss", BOSS, 1100, 1, 20000

    def __init__(self):
        super().__init__()
        self.box = (24, 30, 272, 84)
        self.health = self.dying = 0

    def act(self, age, x, y):
        if self.health <= 0:
            self.break_up(x, y)
        elif y < 120:
            self.age, self.dying, self.layer = 0, 0, CRAFT_LAYER
        else:
            self.vx, self.vy = compass.across(_SWAY, age // 8 + 16), 0
            self.attack(age, x, y, 3 * self.health // (self.strength + 1))

    def attack(self, age, x, y, thirds_left):
        gun = x + (_GUN_X if age // 50 & 1 else -_GUN_X)
        if age % 50 == 0 and thirds_left:
            bullets.fan(gun, y + 34, bullets.at_player(gun, y + 34), 3, 3, compass.FAST)
        if thirds_left == 2:
            if age % 100 == 25:
                bullets.fan(x, y, age // 50, 16, 4)
        elif thirds_left == 1:
            if age % 12 == 0:
                bullets.fan(x, y, compass.DOWN + abs(age // 12 % 24 - 12) * 2 - 12, 3, 9)
        else:
            if age % 9 == 0:
                bullets.fan(x, y, age // 9 * 3, 6, 11)
            if age % 40 == 0:
                Dart.launch(40 if age % 80 else 600)
        if thirds_left < 2:
            self.burn(age, x, y, thirds_left == 0)

    def burn(self, age, x, y, fiercely):
        """The wind takes the fire and the smoke off the wings' edges."""
        across = _WOUNDS[age // 4 % (4 if fiercely else 2)] + effects.jitter(8)
        edge = y + 50 - abs(across) // 2
        if age % 4 == 0:
            effects.smoke(x + across, edge + 10, 4)
        elif fiercely and age % 12 < 8 and age % 4 == 2:
            effects.fire(x + across, edge, 3)
            effects.embers(x + across, edge, 3)

    def fall(self, x, y):
        self.vx, self.vy = 0, 0.25
        self.layer = SMOKE_LAYER  # so that the fire eats through it
        bomb.set_off()

    def break_up(self, x, y):
        self.dying += 1
        effects.flare(x + effects.jitter(120), y + effects.jitter(40))
        if self.dying % 4 == 0:
            effects.burst(x + effects.jitter(140), y + effects.jitter(60))
        if self.dying > _DYING_FRAMES - 12 and self.dying % 4 == 1:
            effects.blast(x + (_DYING_FRAMES - 7 - self.dying) * 25, y)
        self.active = self.dying < _DYING_FRAMES


_SWAY = compass.speeds(1.5)
boss = Boss()
