"""The actors as kernels see them: a list of bodies in the order of their making, on the game's heap."""

import gc

from hal import heap
from kernel import (
    I16,
    I32,
    U8,
    U16,
    Array,
    Bytes,
    Ptr32,
    Record,
    address,
    array,
    inline,
    kernel,
    lsr,
    region,
    size,
)
from rp2_game.views import NEXT

FRACTION = 8  # positions and speeds count 256ths of a pixel
MAX_SPEED = 4096
MAX_POSITION = 1_000_000
MAX_BODIES = 256
BAD_NUMBER = -(1 << 30)
_BANK = 16  # bodies taken from the heap at a time

# The bits of `flags`.
ACTIVE = 1
VISIBLE = 2
COLLIDES = 4
ON_SCREEN = 8
PATROLS = 16
DROPPING = 32
REMOVED = 64

# The bits of `events`. The first four are the sides on which the map stopped it, numbered like the pad's.
UP = 1
DOWN = 2
LEFT = 4
RIGHT = 8
FINISHED = 16
OFF_SCREEN = 32


class Body(Record):
    flags: U8
    events: U8
    until: U8  # the events that make it inactive
    flips: U8
    slot: U8
    layer: U8
    group: U16
    image: I16
    bounce: U16
    box_x: I16
    box_y: I16
    width: U16
    height: U16
    next: I32
    x: I32
    y: I32
    vx: I32
    vy: I32
    gravity: I32
    max_fall: I32
    animation: I32  # an address, or 0 for a still image
    clock: I32  # thirds of a millisecond into the frame
    step: U16  # the frames shown since the animation began or came round
    visits: U16  # the game's functions that are being called for it; the list must not lose it meanwhile


class Stage(Record):
    head: Body  # no actor: the list starts at its `next`
    last: I32
    spare: I32  # a list of the bodies that are not in use
    made: I32
    edges: I32
    marked: I32  # whether `marks` has ever been written
    solids: I32  # the asset's address, or 0
    grid: I32  # and that of the active background's grid
    marks: Array[U8] = array(256)  # two bits a tile


class Root(Record):
    stage: I32


ROOT = region(Root)


def start() -> None:
    ROOT.stage = heap.allocate(size(Stage))


@inline
def stage() -> Stage:
    return Stage(ROOT.stage)


@kernel
def head() -> int:
    return ROOT.stage


@inline
def left(body: Body) -> int:
    return body.x + (body.box_x << FRACTION)


@inline
def top(body: Body) -> int:
    return body.y + (body.box_y << FRACTION)


@inline
def screen_x(body: Body) -> int:
    return (body.x >> FRACTION) - (0 if body.flags & ON_SCREEN else NEXT.items[0].x)


@inline
def screen_y(body: Body) -> int:
    return (body.y >> FRACTION) - (0 if body.flags & ON_SCREEN else NEXT.items[0].y)


@kernel
def _add_bank(bank: int) -> None:
    for i in range(_BANK):
        body = Body(bank) + i
        body.slot, body.next = stage().made + i, address(body + 1) if i < _BANK - 1 else 0
    stage().spare = bank
    stage().made += _BANK


@kernel
def _take() -> int:
    at = stage().spare
    if not at:
        return 0 if stage().made < MAX_BODIES else -1
    body = Body(at)
    stage().spare, slot = body.next, body.slot
    for i in range(size(Body) // 4):
        Ptr32(at)[i] = 0
    body.slot, body.image = slot, -1
    Body(stage().last if stage().last else head()).next = at
    stage().last = at
    return at


def take() -> int:
    """The address of a blank body at the end of the list, or -1 if all are in use."""
    at = _take()
    if not at:
        gc.collect()  # or many new actors, strewn among their garbage, leave the heap with no large gap
        _add_bank(heap.allocate(_BANK * size(Body)))
        at = _take()
    return at


@kernel
def sweep() -> None:
    """Make the removed bodies spare."""
    before = stage().head
    while before.next:
        body = Body(before.next)
        if body.flags & REMOVED and not body.visits:
            before.next, body.next = body.next, stage().spare
            stage().spare = address(body)
        else:
            before = body
    stage().last = address(before)


@kernel
def following(after: int, groups: int, flags: int) -> int:
    """The slot of the next body in these groups whose ACTIVE and REMOVED bits are `flags`, or -1."""
    at = Body(after).next
    while at:
        body = Body(at)
        if body.group & groups and body.flags & (ACTIVE | REMOVED) == flags:
            return body.slot
        at = body.next
    return -1


@kernel
def count(groups: int) -> int:
    found, at = 0, stage().head.next
    while at:
        if Body(at).group & groups and Body(at).flags & ACTIVE:
            found += 1
        at = Body(at).next
    return found


@kernel
def from_float(single: Bytes) -> int:
    """A float32 in fixed point, rounded from its bits, since arithmetic on a float allocates."""
    bits = single[0] | single[1] << 8 | single[2] << 16 | single[3] << 24
    exponent = (lsr(bits, 23) & 0xFF) + FRACTION
    if exponent >= 127 + 30:
        return BAD_NUMBER
    halves = 0 if exponent < 126 else lsr(bits << 8 | 1 << 31, 127 + 30 - exponent)
    magnitude = lsr(halves + 1, 1)
    return -magnitude if bits < 0 else magnitude
