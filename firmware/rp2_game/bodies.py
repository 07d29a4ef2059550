"""The actors as kernels see them: a list of bodies in the order of their making, on the game's heap."""

import gc

from hal import heap
from kernel import (
    I16,
    I32,
    U8,
    U16,
    Array,
    Ptr32,
    Record,
    address,
    array,
    inline,
    kernel,
    region,
    routine,
    size,
)
from rp2_game.views import NEXT

FRACTION = 8  # positions and speeds count 256ths of a pixel
MAX_SPEED = 4096
MAX_POSITION = 1_000_000
MAX_BODIES = 256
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
SIDES = UP | DOWN | LEFT | RIGHT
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
    moved_x: I16  # whole pixels, in the last step; 0 once the game has put it elsewhere
    moved_y: I16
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
    removed: I32  # bodies in the list that wait to be released
    stepped: I32  # the groups that have had a step since one of them last had its second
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
def _take(on_screen: bool) -> int:
    at = stage().spare
    if not at:
        return 0 if stage().made < MAX_BODIES else -1
    body = Body(at)
    stage().spare, slot = body.next, body.slot
    for i in range(size(Body) // 4):
        Ptr32(at)[i] = 0
    body.slot, body.image, body.group, body.width, body.height = slot, -1, 1, 1, 1
    body.flags = ACTIVE | VISIBLE | (ON_SCREEN if on_screen else COLLIDES)
    body.max_fall = MAX_SPEED << FRACTION
    Body(stage().last if stage().last else head()).next = at
    stage().last = at
    return at


def take(on_screen: bool) -> int:
    """The address of a new body at the end of the list, or -1 if all are in use."""
    at = _take(on_screen)
    if not at:
        gc.collect()  # the bank stays for good, and above the game's garbage it would split the free heap
        _add_bank(heap.allocate(_BANK * size(Body)))
        at = _take(on_screen)
    return at


@kernel
def slot_of(at: int) -> int:
    return Body(at).slot


@kernel
def visit(one: int, other: int, change: int) -> None:
    Body(one).visits += change
    Body(other).visits += change


@kernel
def remove(at: int) -> None:
    body = Body(at)
    if not body.flags & REMOVED:
        body.flags = body.flags & ~ACTIVE | REMOVED
        stage().removed += 1


@kernel
def release() -> int:
    """Make one removed body spare, and return its slot, or -1."""
    before = stage().head
    while before.next and stage().removed:
        body = Body(before.next)
        if body.flags & REMOVED and not body.visits:
            if not body.next:
                stage().last = address(before)
            before.next, body.next = body.next, stage().spare
            stage().spare = address(body)
            stage().removed -= 1
            return body.slot
        before = body
    return -1


@routine
def next_in(after: Body, groups: int, flags: int) -> Body:
    """The next body in these groups whose ACTIVE and REMOVED bits are `flags`, or the one at address 0."""
    at = after.next
    while at and not (Body(at).group & groups and Body(at).flags & (ACTIVE | REMOVED) == flags):
        at = Body(at).next
    return Body(at)


@kernel
def following(after: int, groups: int) -> int:
    """The slot of the next active body in these groups, or -1."""
    body = next_in(Body(after), groups, ACTIVE)
    return body.slot if address(body) else -1


@kernel
def count(groups: int) -> int:
    found, at = 0, stage().head.next
    while at:
        if Body(at).group & groups and Body(at).flags & ACTIVE:
            found += 1
        at = Body(at).next
    return found
