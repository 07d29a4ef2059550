"""Decides, from the table of costs, which entries lose which lines, so that core 1 is never late."""

from common.bitmap import FORMAT_SHIFT, RECTANGLE
from common.clock import LINE_CYCLES
from common.costs import BAND_SCAN, BAND_SETUP, LINE_OVERHEAD, row_cost
from common.limits import HEIGHT
from common.mirror import MIRROR
from kernel import inline, routine
from rp2_game import library
from rp2_game.display_list import BUILDER, entry_id
from rp2_game.entries import BAND_LINES, DisplayList, Entry
from rp2_game.scratch import SCRATCH


@routine
def _cost(entry: Entry, index: int) -> int:
    shown = entry.right - entry.left
    if entry.style >> FORMAT_SHIFT == RECTANGLE:
        return row_cost(entry.style, shown, 0, 0)
    info = library.bitmap(entry_id(index))
    return row_cost(entry.style, shown, info.runs, info.pixels)


@inline
def _charge(top: int, bottom: int, cycles: int) -> None:
    SCRATCH.words[top] += cycles
    SCRATCH.words[bottom] -= cycles


@routine
def measure(list: DisplayList) -> int:
    """Leave in the scratch how far each line is over its budget, and count those that are."""
    excess = SCRATCH.words
    for line in range(HEIGHT + 1):
        excess[line] = 0
    for index in range(BUILDER.count):
        entry = list.entries[index]
        _charge(entry.top, entry.bottom, _cost(entry, index))
        _charge(
            entry.top & -BAND_LINES, entry.bottom + BAND_LINES - 1 & -BAND_LINES, BAND_SETUP // BAND_LINES
        )
    load = BUILDER.count * (BAND_SCAN // BAND_LINES) - (LINE_CYCLES - LINE_OVERHEAD << list.doubled)
    crowded = 0
    for line in range(HEIGHT):
        load += excess[line]
        excess[line] = load
        if load > 0:
            crowded += 1
    return crowded


@routine
def plan() -> None:
    list = DisplayList(BUILDER.list)
    list.doubled = MIRROR.scene.doubled
    crowded = measure(list)
    list.crowded = crowded
    if not crowded:
        return
    excess = SCRATCH.words
    for line in range(HEIGHT):
        list.cutoffs[line] = 0
    for index in range(BUILDER.count):
        entry = list.entries[index]
        cost = _cost(entry, index)
        for line in range(entry.top, entry.bottom):
            if excess[line] > 0:
                excess[line] -= cost
                list.cutoffs[line] = index + 1
                BUILDER.dropped += 1
                if excess[line] <= 0:
                    crowded -= 1
        if not crowded:
            return
