"""Turns the display list into packets of sprite indexes, a band of lines at a time."""

from common.bitmap import FLIP_V
from common.limits import MAX_ENTRIES
from common.link import LINE, Packet
from hal import mover
from kernel import Array, Record, address, array, inline, lsr, offset, region, routine, size
from rp2_game.entries import BAND_LINES, DisplayList, Entry
from rp2_game.painter import paint

OUTBOX_LINES = 2 * BAND_LINES  # one band is drawn while the other is sent
_ALL_LINES = (1 << BAND_LINES) - 1


class Outbox(Record):
    packets: Array[Packet] = array(OUTBOX_LINES)


OUTBOX = region(Outbox)


@routine
def draw_entry(entry: Entry, top: int, pixels: int, allowed: int) -> None:
    """Draw the part of an entry that lies in the band whose first line is `top`, at `pixels`."""
    lines, above, row = allowed, top - entry.top, entry.row
    reach = entry.bottom - top
    if reach < BAND_LINES:
        lines &= (1 << (reach & 7)) - 1
    if above < 0:
        lines = lsr(lines, -above & 7)
        pixels -= above * size(Packet)
    else:
        row += -above if entry.style & FLIP_V else above
    if lines:
        paint(entry, pixels, row, lines)


@routine
def _draw_entries(entry: Entry, end: Entry, top: int, allowed: int) -> None:
    pixels = address(OUTBOX.packets[top % OUTBOX_LINES]) + offset(Packet, "payload")
    bottom = top + BAND_LINES
    while entry != end:
        if entry.top < bottom and entry.bottom > top:
            draw_entry(entry, top, pixels, allowed)
        entry += 1


@inline
def _draw_crowded(list: DisplayList, top: int) -> None:
    """Each line joins in at its cutoff, so the list falls into stretches that share their lines."""
    entries = Entry(address(list.entries))
    first = 0
    while first < list.count:
        allowed, end = 0, MAX_ENTRIES
        for i in range(BAND_LINES):
            cutoff = list.cutoffs[top + i]
            if cutoff <= first:
                allowed |= 1 << i
            else:
                end = min(end, cutoff)
        if allowed:
            _draw_entries(entries + first, entries + min(end, list.count), top, allowed)
        first = end


@routine
def draw_band(list: DisplayList, band: int) -> None:
    top = band * BAND_LINES
    packets = OUTBOX.packets[top % OUTBOX_LINES]
    mover.clear_words(mover.CORE_1, address(packets), BAND_LINES * size(Packet) // 4)
    if list.crowded:
        _draw_crowded(list, top)
    else:
        entries = Entry(address(list.entries))
        _draw_entries(entries, entries + list.count, top, _ALL_LINES)
    mover.finish_bytes()
    for i in range(BAND_LINES):
        packet = packets + i
        packet.kind, packet.index = LINE, top + i << list.doubled
