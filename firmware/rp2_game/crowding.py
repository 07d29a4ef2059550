"""Decides, from the table of costs, which entries lose which lines, so that core 1 is never late."""

from common.bitmap import FORMAT_SHIFT, RECTANGLE, RUNS
from common.clock import LINE_CYCLES
from common.costs import (
    BAND_CLEAR,
    BAND_CUTOFFS,
    BAND_SCAN,
    BAND_SETUP,
    BAND_SKIP,
    GLYPH,
    LINE_INTERRUPT,
    row_cost,
)
from common.limits import HEIGHT
from common.mirror import MIRROR
from kernel import inline, routine
from rp2_game import library
from rp2_game.display_list import BUILDER, entry_id
from rp2_game.entries import BAND_LINES, DisplayList, Entry
from rp2_game.scratch import SCRATCH

_LINE_OVERHEAD = LINE_INTERRUPT + (BAND_CLEAR + BAND_CUTOFFS) // BAND_LINES


@routine
def _cost(entry: Entry, index: int) -> int:
    shown = entry.right - entry.left
    if entry.style >> FORMAT_SHIFT == RECTANGLE:
        return row_cost(entry.style, shown)
    if entry.ink:
        return row_cost(entry.style | GLYPH << FORMAT_SHIFT, shown)
    if entry.style >> FORMAT_SHIFT < RUNS:
        return row_cost(entry.style, shown)
    info = library.bitmap(entry_id(index))
    return row_cost(entry.style, shown, info.runs, info.flats, info.pixels)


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
    load = BUILDER.count * (BAND_SCAN // BAND_LINES) - (LINE_CYCLES - _LINE_OVERHEAD << list.doubled)
    crowded = 0
    for line in range(HEIGHT):
        load += excess[line]
        excess[line] = load
        if load > 0:
            crowded += 1
    return crowded


@inline
def _relieve(line: int, cycles: int) -> int:
    """1 if that brings the line within its budget, else 0."""
    before = SCRATCH.words[line]
    SCRATCH.words[line] = before - cycles
    return 1 if 0 < before <= cycles else 0


@routine
def _drop(list: DisplayList, index: int) -> int:
    """Take an entry off its crowded lines, and count those that it leaves with room."""
    entry = list.entries[index]
    cost, relieved = _cost(entry, index), 0
    for band in range(entry.top & -BAND_LINES, entry.bottom, BAND_LINES):
        drawn = False
        for line in range(max(band, entry.top), min(band + BAND_LINES, entry.bottom)):
            if SCRATCH.words[line] > 0:
                relieved += _relieve(line, cost)
                list.cutoffs[line] = index + 1
                BUILDER.dropped += 1
            else:
                drawn = True
        if not drawn:
            for line in range(band, band + BAND_LINES):
                relieved += _relieve(line, (BAND_SETUP - BAND_SKIP) // BAND_LINES)
    return relieved


@routine
def plan() -> None:
    list = DisplayList(BUILDER.list)
    list.doubled = MIRROR.scene.doubled
    crowded = measure(list)
    list.crowded = crowded
    if crowded:
        for line in range(HEIGHT):
            list.cutoffs[line] = 0
    index = 0
    while crowded and index < BUILDER.count:
        crowded -= _drop(list, index)
        index += 1
