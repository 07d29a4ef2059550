"""The headline figures, in Cortex-M0+ cycles on the emulated chips."""

from collections.abc import Iterator

from twinbeam.bench.art import DISC_SIDES, discs, noise
from twinbeam.bench.figure import Figure
from twinbeam.bench.studio import Studio
from twinbeam.common import clock, limits

DISC_TARGETS = dict(zip(DISC_SIDES, (574, 1386, 3689, 37059), strict=True))
_COPIES = 16
_FLIP_H = 1

_CALL_TIMER = """
def cycles(draw):
    sprite, disc = gfx.sprite, gfx.id("game/disc16")
    start = time.ticks_us()
    if draw == 1:
        for i in range(250): sprite(disc, i, i)
    elif draw == 2:
        for i in range(250): gfx.sprite(disc, i, i)
    else:
        for i in range(250): pass
    return time.ticks_diff(time.ticks_us(), start) * 252 // 250
cycles(1); gfx.flip()
empty, local = cycles(0), cycles(1); gfx.flip()
print(local - empty, cycles(2) - empty); gfx.flip()
"""

_SWARM = """
def swarm(frame):
    sprite, disc = gfx.sprite, gfx.id("game/disc16")
    gfx.camera(frame, frame)
    for i in range(256): sprite(disc, (i * 37 + frame) % 624, (i * 23 + frame) % 464)
"""


def disc_cycles(studio: Studio, name: str, side: int, flags: int) -> int:
    """All of core 1's work in the bands that a disc crosses, at an odd x and the y that crosses most."""
    studio.show(f"for i in range({_COPIES}): gfx.sprite(gfx.id('{name}'), 1 + i * 30, 20, {flags})")
    return sum(studio.band_cycles("rp2_game_bands___draw_entries", 20, side)) // _COPIES


def sprite_call_cycles(studio: Studio) -> list[int]:
    """By a local name, and as `gfx.sprite`."""
    return [int(word) for word in studio.game.exec(_CALL_TIMER).split()]


def without_bus_waits() -> Iterator[Figure]:
    with Studio(discs(), bus_waits=False) as studio:
        for side, target in DISC_TARGETS.items():
            plain = disc_cycles(studio, f"game/disc{side}", side, 0)
            yield Figure(f"{side}x{side} disc", plain, "cycles", at_most=target)
            for group, how in (
                ("game", "flipped"),
                ("large", "flipped, in a group too large for mirror images"),
            ):
                flipped = disc_cycles(studio, f"{group}/disc{side}", side, _FLIP_H)
                yield Figure(f"{side}x{side} disc, {how}", flipped, "cycles", at_most=plain * 3 // 2)
        local, dotted = sprite_call_cycles(studio)
        yield Figure("sprite(id, x, y) by a local name", local, "cycles", at_most=460)
        yield Figure("gfx.sprite(id, x, y), with both name look-ups", dotted, "cycles")


def most_drawn(studio: Studio, call: str) -> int:
    """The largest `n` for which `call` for each `i` below it drops nothing, shown with no late line."""

    def fits(count: int) -> bool:
        return not studio.show(f"n = {count}\nfor i in range(n): {call}")["dropped"]

    low, high = 1, limits.MAX_ENTRIES + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    fits(low)
    studio.run_frames(1)
    return 0 if studio.late_lines else low


def console_share(studio: Studio) -> float:
    """The part of a frame for which core 0 is awake, less the game's own drawing loop, in percent."""
    timed = "swarm(0); gfx.flip(); t = time.ticks_us(); swarm(1); print(time.ticks_us() - t); gfx.flip()"
    drawing = int(studio.game.exec(_SWARM + timed)) * clock.SYSTEM_HZ // 1_000_000
    studio.game.serial.start("for frame in range(99): swarm(frame); gfx.flip()")
    studio.run_frames(2)
    with studio.game.profile() as cores:
        studio.run_frames(2)
    return 100 * (cores[0].total() / 2 - drawing) / clock.FRAME_CYCLES


def video_line(studio: Studio) -> int:
    """The slowest line to draw, and the mean of the interrupt that each line takes."""
    studio.show("""
for i in range(1, 256): gfx.effect(i, gfx.ADDITIVE if i <= 32 else gfx.BEHIND if i <= 64 else i % 3 * 2 or 1)
gfx.camera(3, 5)
for y in range(0, 480, 60): gfx.sprite(gfx.id("veil/veil"), 0, y)""")
    studio.run_frames(0.2)
    lines, interrupts = map(
        studio.video.watch, ("rp3_video_compositor__draw_line", "hal_video_link__on_line")
    )
    studio.run_frames(1)
    return max(lines[0].own_worst, lines[1].own_worst) + interrupts[1].total // interrupts[1].calls


def studio_with_bus_waits() -> Studio:
    return Studio(discs() | {"veil/veil": noise(60, 640), "veil/square": noise(16, 16)})


def with_bus_waits() -> Iterator[Figure]:
    with studio_with_bus_waits() as studio:
        for what, name, flags in (
            ("16x16 discs", "game/disc16", 0),
            ("16x16 squares", "veil/square", 0),
            ("flipped 16x16 discs", "game/disc16", _FLIP_H),
            ("flipped 16x16 discs without mirror images", "large/disc16", _FLIP_H),
        ):
            count = most_drawn(studio, f"gfx.sprite(gfx.id('{name}'), i * 622 // n | 1, 100, {flags})")
            yield Figure(f"{what} on the same lines", count, "sprites", at_least=80 * 2 // 3 if flags else 80)
        count = most_drawn(studio, "gfx.sprite(gfx.id('game/disc128'), i * 510 // n | 1, 100)")
        yield Figure("128x128 discs on the same lines", count, "sprites", at_least=26)
        count = most_drawn(studio, "gfx.sprite(gfx.id('game/disc128'), i * 197 % 510, i * 480 // n - 64)")
        yield Figure("128x128 discs spread over the screen", count, "sprites", at_least=90)
        yield Figure("the console's share of core 0 with 256 sprites", console_share(studio), "%", at_most=5)
        yield Figure("the video chip's worst line", video_line(studio), "cycles", at_most=12000)
