"""The whole flight, as a generator: each `yield` waits that many frames."""

import hud
import look
from boss import Boss, boss
from enemies import Bomber, Dart, Wasp
from groups import ENEMIES

import phy
import snd

GUNS, REPAIR = "game/guns", "game/repair"


def column(x, turn, count=6):
    for _ in range(count):
        Dart.launch(x, turn)
        yield 16
    yield 70


def arrowhead(x):
    Dart.launch(x)
    for rank in range(1, 4):
        yield 12
        Dart.launch(x - 48 * rank)
        Dart.launch(x + 48 * rank)
    yield 120


def pincer():
    for _ in range(5):
        Dart.launch(70, 1)
        Dart.launch(570, -1)
        yield 20
    yield 110


def wasps(count):
    for number in range(count):
        Wasp.launch(look.WIDTH * (number + 1) // (count + 1), 1 if number & 1 else -1)
        yield 24
    yield 170


def clear_sky():
    while phy.count(ENEMIES):
        yield 10
    yield 50


def morning():
    hud.announce(b"THE CORAL STRAIT")
    yield 150
    yield from column(200, 0)
    yield from column(440, 0)
    yield from arrowhead(320)
    yield from column(120, 1)
    yield from column(520, -1)
    yield from wasps(2)
    Bomber.launch(320, 0, GUNS)
    yield 260
    yield from arrowhead(200)
    yield from arrowhead(440)
    yield from wasps(3)
    yield from pincer()
    yield from clear_sky()


def evening():
    look.dusk()
    hud.announce(b"THE BURNING HOUR")
    yield 150
    Bomber.launch(460, 0, GUNS)
    yield from column(100, 1, 8)
    yield from arrowhead(220)
    yield from wasps(4)
    yield from pincer()
    Bomber.launch(180, 0, REPAIR)
    yield from column(540, -1, 8)
    yield from wasps(2)
    yield from arrowhead(400)
    yield from wasps(5)
    yield from pincer()
    yield from pincer()
    Bomber.launch(170, 0, GUNS)
    yield 100
    Bomber.launch(470, 0, REPAIR)
    yield from arrowhead(320)
    yield from clear_sky()


def night():
    look.storm()
    snd.music(None)
    snd.play("alarm")
    hud.announce(b"THE STORMCROW COMES")
    yield 240
    snd.music("stormcrow")
    Boss.launch(look.WIDTH // 2)
    while boss.health > 0:
        yield 1
    snd.music(None)
    yield from clear_sky()


def whole():
    look.morning()
    snd.music("flight")
    yield from morning()
    yield from evening()
    yield from night()
