"""The enemy aircraft. Each kind has an `act` for every frame."""

import bullets
import compass
import effects
import look
from groups import BOMBERS, CRAFT_LAYER, DARTS, ENEMIES, MEDALS, PICKUPS, WASPS
from player import player

import gfx
import phy


class Enemy(phy.Actor):
    def __init__(self):
        super().__init__("game/" + self.name, screen=True, layer=CRAFT_LAYER, active=False)
        self.group, self.until = ENEMIES | self.kind, phy.OFF_SCREEN
        width, height = gfx.size(self.image)
        self.box = (2, 4, width - 4, height - 12)
        self.half_width, self.half_height = width // 2, height // 2
        self.shadow = gfx.id("game/" + self.name + "_shadow")

    @classmethod
    def launch(cls, x, turn=0, gift=None):
        """From above the screen. `turn` is the way that it veers, and `gift` the pickup that it leaves."""
        enemy = phy.spawn(cls.kind, 0, 0, 0, cls.speed)
        if enemy:
            enemy.x, enemy.y = x - enemy.half_width, -2 * enemy.half_height
            enemy.health, enemy.age, enemy.turn, enemy.gift = cls.strength, 0, turn, gift
            enemy.middle_x, enemy.middle_y = x, -enemy.half_height
        return enemy

    def update(self):
        self.age += 1
        self.middle_x, self.middle_y = self.x + self.half_width, self.y + self.half_height
        self.act(self.age, self.middle_x, self.middle_y)

    def draw_shadow(self):
        look.shadow(self.shadow, self.middle_x - self.half_width // 2, self.middle_y - self.half_height // 2)

    def hurt(self, damage):
        if self.middle_y < 0 or self.health <= 0:
            return
        self.health -= damage
        if self.health <= 0:
            player.score += self.worth
            self.fall(self.middle_x, self.middle_y)

    def fall(self, x, y):
        self.active = False
        if self.gift:
            effects.blast(x, y)
            pickup = phy.spawn(PICKUPS, x - 15, y - 15, 0, 1.25)
            if pickup:
                pickup.image = self.gift
        else:
            effects.burst(x, y)
            phy.spawn(MEDALS, x - 10, y - 10, 0, 2)


class Dart(Enemy):
    """Dives, veers, and fires once."""

    name, kind, strength, speed, worth = "dart", DARTS, 2, 3, 100

    def act(self, age, x, y):
        if age % 14 == 0 and 28 < age < 90:
            self.vx += self.turn
        if age == 44 and self.turn:
            bullets.fan(x, y + 16, bullets.at_player(x, y), 1, 0, compass.FAST)


class Wasp(Enemy):
    """Hovers for three volleys, then leaves."""

    name, kind, strength, speed, worth = "wasp", WASPS, 10, 3, 400

    def act(self, age, x, y):
        if age < 280:
            if y > 60:
                self.approach(self.turn if age & 64 else -self.turn, 0, 0.0625)
            if age % 80 == 60:
                bullets.fan(x, y + 10, bullets.at_player(x, y), 3, 3, compass.FAST)
        else:
            self.accelerate(0, 0.0625)


class Bomber(Enemy):
    """Crawls down the screen, scattering rings."""

    name, kind, strength, speed, worth = "bomber", BOMBERS, 60, 0.75, 1500

    def act(self, age, x, y):
        if age % 70 == 0 and 0 < y < 300:
            bullets.fan(x, y, age // 35, 16, 4)
        if self.health < self.strength // 2 and age % 9 == 0:
            effects.smoke(x + (20 if age & 1 else -20), y - 24, -1)


for _kind, _count in ((Bomber, 2), (Wasp, 5), (Dart, 12)):
    for _ in range(_count):
        _kind()
