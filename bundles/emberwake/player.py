"""The player's fighter, and the score."""

import effects
import look
import spares
from groups import CRAFT_LAYER, FIRE_LAYER, MEDALS, PICKUPS, PLAYER, SHOTS

import gfx
import pad
import phy
import snd

MOST_SHIELDS = 5
_SPEED = 4
_RELOAD = 8
_MIDDLE = 28
_BANKS = (gfx.id("game/player_left"), gfx.id("game/player"), gfx.id("game/player_right"))
_JETS = (gfx.id("game/jet_0"), gfx.id("game/jet_1"))
_SHADOW = gfx.id("game/player_shadow")
_REPAIR = gfx.id("game/repair")
# For each level of the guns, every shot's place across the wings and its drift.
_GUNS = (
    ((-9, 0), (9, 0)),
    ((-16, -1), (0, 0), (16, 1)),
    ((-18, -2), (-7, 0), (7, 0), (18, 2)),
)

spares.make(20, "game/shot", SHOTS, FIRE_LAYER)
spares.make(10, "game/medal", MEDALS, CRAFT_LAYER)
spares.make(2, "game/guns", PICKUPS, CRAFT_LAYER)


class Player(phy.Actor):
    def __init__(self):
        # Only the cockpit can be hit, so that a near miss is a miss.
        super().__init__("game/player", box=(24, 21, 8, 10), screen=True, group=PLAYER, layer=CRAFT_LAYER)
        self.take_off()

    def take_off(self):
        self.middle_x, self.middle_y = look.WIDTH // 2, 408
        self.active = self.visible = True
        self.shields, self.bombs, self.guns, self.score = MOST_SHIELDS, 3, 0, 0
        self.safe_for = self.reloading = self.age = 0
        self.steer(0, 0)

    def steer(self, right, down):
        self.middle_x = max(20, min(self.middle_x + right * _SPEED, look.WIDTH - 20))
        self.middle_y = max(52, min(self.middle_y + down * _SPEED, look.HEIGHT - 32))
        self.x, self.y = self.middle_x - _MIDDLE, self.middle_y - _MIDDLE
        self.image = _BANKS[right + 1]

    def update(self):
        self.age += 1
        self.steer(pad.held(pad.RIGHT) - pad.held(pad.LEFT), pad.held(pad.DOWN) - pad.held(pad.UP))
        if self.reloading:
            self.reloading -= 1
        elif pad.held(pad.A):
            self.shoot()
        if self.safe_for:
            self.safe_for -= 1
            self.visible = self.safe_for & 4 == 0
        if self.shields <= 2 and self.age % 7 == 0:
            effects.smoke(self.middle_x + effects.jitter(6), self.middle_y + 24, 3)
        prize = self.hit(MEDALS | PICKUPS, True)
        if prize:
            self.collect(prize)

    def shoot(self):
        self.reloading = _RELOAD - 1
        for place, drift in _GUNS[self.guns]:
            phy.spawn(SHOTS, self.middle_x - 5 + place, self.middle_y - 30, drift, -13)
        snd.play("shot")

    def collect(self, prize):
        prize.active = False
        if prize.group == MEDALS:
            self.score += 250
            snd.play("medal")
            return
        if prize.image == _REPAIR:
            self.shields = min(self.shields + 2, MOST_SHIELDS)
        else:
            self.guns = min(self.guns + 1, len(_GUNS) - 1)
        self.score += 500
        snd.play("pickup")

    def hurt(self):
        if self.safe_for:
            return
        self.shields -= 1
        self.safe_for = 100
        if self.shields:
            effects.burst(self.middle_x, self.middle_y)
            snd.play("hurt")
        else:
            effects.blast(self.middle_x, self.middle_y)
            self.active = False

    def draw_beneath(self):
        if self.active and self.visible:
            x, y = self.middle_x, self.middle_y
            look.shadow(_SHADOW, x, y)
            gfx.sprite(_JETS[self.age >> 1 & 1], x - 11, y + 22)
            gfx.sprite(_JETS[~self.age >> 1 & 1], x + 3, y + 22)


player = Player()
