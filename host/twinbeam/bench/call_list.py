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
]
