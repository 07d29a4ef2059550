"""The calls that `twinbeam bench calls` times. They run in this order, in one namespace."""

from dataclasses import dataclass

from twinbeam.bench.art import disc, noise


@dataclass(frozen=True)
class Call:
    source: str
    before: str = "pass"
    in_frames: bool = True  # whether a game may well make it in every frame
    ends_frame: bool = False  # whether the next call needs a flip first


IMAGES = {"game/disc": disc(16), "game/large": disc(128), "game/wall": noise(100, 640)}
IMAGES |= {f"game/many{n}": noise(1, 1) for n in range(800)}

SETUP = """
import pad
disc, large, wall = gfx.id("game/disc"), gfx.id("game/large"), gfx.id("game/wall")
line, row, wave = "HELLO, WORLD! " * 5 + "HELLO, WOR", list(range(128)), array("h", range(480))
gfx.print(0, 0, line); gfx.load(disc); gfx.load(large); gfx.flip()
"""

_ACTORS = """
import phy
def ignore(a, b): pass
hero = phy.Actor(disc, 50, 50)
for i in range(127): phy.Actor(disc, i * 37 % 624, i * 23 % 464, group=2, vx=1)
"""

CALLS = [
    Call("gfx.sprite(disc, 10, 20)"),
    Call("gfx.sprite(large, 10.5, 20.5, 3)"),
    Call("gfx.sprite(None, 10, 20)"),
    Call("gfx.rect(10, 20, 300, 200, 7)"),
    Call("gfx.clip(0, 0, 640, 480)"),
    Call("gfx.print(0, 0, 'HELLO')", ends_frame=True),
    Call("gfx.print(0, 0, line[:30])", ends_frame=True),
    Call("gfx.sprite0()"),
    Call("gfx.id('game/many400')"),
    Call("gfx.size(disc)"),
    Call("gfx.stats()"),
    Call("gfx.load(disc)"),
    Call("gfx.resident(disc)"),
    Call("gfx.unload(large)"),
    Call("gfx.pool()"),
    Call("gfx.camera(100, 50)"),
    Call("gfx.split(100, 5, 6)"),
    Call("gfx.wave(wave)"),
    Call("gfx.palette('game')"),
    Call("gfx.fade('game', 60)"),
    Call("gfx.color(9, 1, 2, 3)"),
    Call("gfx.color_get(9)"),
    Call("gfx.nearest(90, 20, 200)"),
    Call("gfx.effect(9, gfx.ADDITIVE)"),
    Call("gfx.backdrop(1, 2, 3)"),
    Call("gfx.sky(16, 64)"),
    Call("gfx.tile(3, 4, 5)"),
    Call("gfx.tiles(0, 4, row)"),
    Call("gfx.fill(0, 0, 4, 4, 1)"),
    Call("gfx.fill(0, 0, 128, 64, 1)"),
    Call("gfx.text(0, 0, 'HELLO')"),
    Call("gfx.text(0, 0, line, 2)"),
    Call("gfx.hud(2)"),
    Call("gfx.hud_text(0, 0, line)"),
    Call("gfx.cell(10, 10)"),
    Call("gfx.set_cell(0, 0, 1)", before="for i in range(1, 300): gfx.set_cell(i % 200, i // 200, 700)"),
    Call("gfx.background_size()"),
    Call("gfx.bg_local(True); gfx.bg_local(False)", in_frames=False),
    Call("gfx.background('game-world')"),
    Call("gfx.screen(640, 480)"),
    Call("pad.held(pad.A)"),
    Call("pad.repeat(pad.A)"),
    Call("hero.x += 1", before=_ACTORS),
    Call("hero.approach(2, rate=1)"),
    Call("hero.hit(2)"),
    Call("hero.hit(2, True)"),
    Call("gfx.sprite(*phy.sprite(hero))", ends_frame=True),
    Call("phy.step()"),
    Call("phy.collide(1, 2, ignore)"),
    Call("phy.draw(1)", ends_frame=True),
    Call("snd.tone(440)", before="import snd; tune = snd.notes('c4 e g c5'); snd.tone(440)"),
    Call("snd.play(tune)"),
    Call("snd.music(tune)"),
    Call("snd.stop()"),
    Call("save.write('best', [1, 2, 3])", before="import save", in_frames=False),
    Call("save.read('best')", in_frames=False),
    Call("sheet.plot(5, 5, 1)", before="import canvas; sheet = canvas.Canvas(200, 150)"),
    Call("sheet.pixel(5, 5)"),
    Call("sheet.sprite(disc, 9, 9)"),
    Call("sheet.sprite(large, 9, 9)"),
    Call("sheet.fill(3)"),
    Call("sheet.line(0, 0, 199, 149, 4)"),
    Call("sheet.circle(99, 75, 70, 4, True)"),
    Call("sheet.polygon(((0, 0), (199, 20), (90, 149)), 5, True)"),
    Call("sheet.text(0, 0, 'Hello, world', 6)"),
    Call("sheet.erase()"),
]

# Pictures whose flip() has much to do.
FLIPS = {
    "an empty list": "pass",
    "256 sprites": "for i in range(256): gfx.sprite(disc, i * 37 % 624, i * 23 % 464)",
    "a fade": "gfx.fade('game', 60)",
    "a screen of text": "for y in range(60): gfx.text(0, y, line)",
    "256 large sprites, most of them dropped": "for i in range(256): gfx.sprite(large, i * 2, i * 23 % 352)",
    "256 rectangles as tall as the screen": "for i in range(256): gfx.rect(i, i % 9, 100, 480, 3)",
}
