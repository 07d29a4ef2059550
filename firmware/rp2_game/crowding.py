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
from kernel import I32, U8, U16, Array, Record, address, array, inline, opaque, routine, size, unrolled
from rp2_game import library
from rp2_game.display_list import BUILDER, IDS, Ids, entry_id
from rp2_game.entries import BAND_LINES, DisplayList, Entry
from rp2_game.scratch import SCRATCH

_LINE_OVERHEAD = LINE_INTERRUPT + (BAND_CLEAR + BAND_CUTOFFS) // BAND_LINES
_SKIP_SAVES = (BAND_SETUP - BAND_SKIP) // BAND_LINES
_MOST_SLACK = 0xFFFF


class Band(Record):
    """While all its crowded lines stay so and lose the same entries, they are counted as one."""

    crowded: U8  # a bit for each line
    count: U8
    least: U16  # the excess of the least crowded, as the scratch has it
    slack: U16  # and as it is now


class BandLines(Record):
    excess: Array[I32] = array(BAND_LINES)


class Bands(Record):
    of: Array[Band] = array(HEIGHT // BAND_LINES)


BANDS = Bands(address(IDS) + size(Ids))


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


@routine
def _drop_lines(list: DisplayList, number: int, covered: int, cost: int, cutoff: int) -> int:
    """Take an entry off those of its lines in a band that are crowded. Count those that then have room."""
    band, lines = BANDS.of[number], BandLines(address(SCRATCH)) + number
    crowded = band.crowded
    lost = covered & crowded
    saved = band.least - band.slack + (_SKIP_SAVES if lost and lost == covered else 0)
    count, least = 0, _MOST_SLACK
    for i in unrolled(BAND_LINES):
        if crowded & 1 << i:
            excess = lines.excess[i] - saved
            if lost & 1 << i:
                excess -= cost
                BUILDER.dropped += 1
            lines.excess[i] = excess
            if excess > 0:
                count, least = count + 1, min(least, excess)
            else:
                crowded -= 1 << i
                list.cutoffs[number * BAND_LINES + i] = cutoff
    relieved = band.count - count
    band.crowded, band.count, band.least, band.slack = crowded, count, least, least
    return relieved


@routine
def _drop_bands(number: int, end: int, cost: int) -> int:
    """Take an entry off the bands that it crosses whole, up to the first in which a line would get room."""
    band, dropped = Band(address(BANDS)) + number, 0
    while number < end:
        count = band.count
        if count:
            slack = band.slack - cost - count // BAND_LINES * _SKIP_SAVES
            if slack <= 0:
                break
            band.slack = slack
            dropped += count
        band, number = opaque(band + 1), number + 1
    BUILDER.dropped += dropped
    return number


@routine
def _drop(list: DisplayList, index: int) -> int:
    """Take an entry off its crowded lines, and count those that it leaves with room."""
    entry = list.entries[index]
    cost, relieved, line = _cost(entry, index), 0, entry.top
    while True:
        if not line % BAND_LINES:
            line = _drop_bands(line // BAND_LINES, entry.bottom // BAND_LINES, cost) * BAND_LINES
        if line >= entry.bottom:
            return relieved
        number = line // BAND_LINES
        end = min(entry.bottom, (number + 1) * BAND_LINES)
        covered = (1 << end - line) - 1 << line % BAND_LINES
        if covered & BANDS.of[number].crowded:
            relieved += _drop_lines(list, number, covered, cost, index + 1)
        line = (number + 1) * BAND_LINES


@routine
def plan() -> None:
    list = DisplayList(BUILDER.list)
    list.doubled = MIRROR.scene.doubled
    crowded = measure(list)
    list.crowded = crowded
    for number in range(len(BANDS.of) if crowded else 0):
        band = BANDS.of[number]
        # With no line covered, this finds the crowded ones.
        band.crowded, band.least, band.slack = (1 << BAND_LINES) - 1, 0, 0
        _drop_lines(list, number, 0, 0, 0)
    index = 0
    while crowded and index < BUILDER.count:
        crowded -= _drop(list, index)
        index += 1
