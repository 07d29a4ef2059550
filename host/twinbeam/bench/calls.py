"""Every public call, small and large, timed in the simulator and on the emulated game chip."""

import tempfile
import timeit
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from twinbeam.bench.art import write_game
from twinbeam.bench.call_list import CALLS, FLIPS, IMAGES, SETUP, Call
from twinbeam.bench.figure import Figure
from twinbeam.bench.studio import Studio
from twinbeam.common import clock
from twinbeam.simulator.console import Console

_REPEATS = 8
_LIMIT = clock.FRAME_CYCLES // 10
_TIMER = """
def timed():
    start = time.ticks_us()
    for _ in range({repeats}): {call}
    return time.ticks_diff(time.ticks_us(), start)
"""


def _chip_cycles(studio: Studio, call: Call) -> int:
    source = (
        _TIMER.format(repeats=_REPEATS, call=call.source) + f"{call.before}\ngc.collect(); print(timed())"
    )
    if call.ends_frame:
        source += "; gfx.flip()"
    return int(studio.game.exec(source)) * (clock.SYSTEM_HZ // 1_000_000) // _REPEATS


def on_the_chip() -> Iterator[Figure]:
    """With bus and flash waits, a cold first call among the eight, and the look-up of the names."""
    with Studio(IMAGES) as studio:
        studio.game.exec(SETUP)
        loop = _chip_cycles(studio, Call("pass"))
        submit = studio.game.watch("rp2_game_frame__submit_fast")
        for picture, source in FLIPS.items():
            studio.game.exec(source)
            submit.clear()
            studio.game.exec("gfx.flip()")
            yield Figure(
                f"gfx.flip()'s own work for {picture}", submit[0].own_total, "cycles", at_most=_LIMIT
            )
        for call in CALLS:
            limit = _LIMIT if call.in_frames else None
            yield Figure(call.source, _chip_cycles(studio, call) - loop, "cycles", at_most=limit)


def in_the_simulator() -> Iterator[Figure]:
    game = f"import gfx, time\nfrom array import array\ngfx.bundle()\n{SETUP}\nwhile True: gfx.flip()"
    with tempfile.TemporaryDirectory() as folder, Console(write_game(Path(folder), game, IMAGES)) as console:
        console.step()
        names: dict[str, Any] = console.variables
        for call in CALLS:
            rounds = []
            exec(call.before, names)
            for _ in range(5):
                rounds.append(timeit.timeit(call.source, number=_REPEATS, globals=names | _TIMEIT_NEEDS))
                console.step()
            yield Figure(call.source, min(rounds) / _REPEATS * 1e6, "us")


_TIMEIT_NEEDS: dict[str, Any] = {"__builtins__": __builtins__}
