"""Which bodies overlap, by their hit boxes or by their images' pixels. All is measured on the screen."""

from common.bitmap import FLIP_H, FLIP_V, MAX_RUN, decode_row
from kernel import Ptr8, address, inline, kernel, routine
from rp2_game import library
from rp2_game.animator import image_x, image_y
from rp2_game.bodies import ACTIVE, Body, screen_x, screen_y
from rp2_game.scratch import SCRATCH

_SPAN = 640  # pixels compared at a time
_FIRST_ROW = address(SCRATCH) + MAX_RUN
_SECOND_ROW = _FIRST_ROW + _SPAN + MAX_RUN


@routine
def _decode(body: Body, x: int, y: int, count: int, out: int) -> None:
    """`x` and `y` count from the corner of the image as it shows. A flipped span comes out backwards."""
    info = library.bitmap(body.image)
    row = info.height - 1 - y if body.flips & FLIP_V else y
    first = info.width - x - count if body.flips & FLIP_H else x
    decode_row(info.format, library.BUNDLE + info.data, info.width, row, first, count, out)


@routine
def _pixels_meet(a: Body, b: Body, dx: int, dy: int) -> bool:
    """With b moved by (dx, dy)."""
    if not (library.is_bitmap(a.image) and library.is_bitmap(b.image)):
        return False
    ax, ay = image_x(address(a)), image_y(address(a))
    bx, by = image_x(address(b)) + dx, image_y(address(b)) + dy
    one, other = library.bitmap(a.image), library.bitmap(b.image)
    right, bottom = min(ax + one.width, bx + other.width), min(ay + one.height, by + other.height)
    opposed = (a.flips ^ b.flips) & FLIP_H
    for x in range(max(ax, bx), right, _SPAN):
        count = min(right - x, _SPAN)
        for y in range(max(ay, by), bottom):
            _decode(a, x - ax, y - ay, count, _FIRST_ROW)
            _decode(b, x - bx, y - by, count, _SECOND_ROW)
            for i in range(count):
                if Ptr8(_FIRST_ROW)[i] and Ptr8(_SECOND_ROW)[count - 1 - i if opposed else i]:
                    return True
    return False


@inline
def _misses(start: int, way: int, before: int, after: int) -> bool:
    """Whether all from `start` to `start + way` lies outside the open interval (-before, after)."""
    return start + min(way, 0) >= after or start + max(way, 0) <= -before


@routine
def _meet_at(a: Body, b: Body, dx: int, dy: int, pixels: bool) -> bool:
    if pixels:
        return _pixels_meet(a, b, dx, dy)
    across = screen_x(b) + b.box_x + dx - screen_x(a) - a.box_x
    down = screen_y(b) + b.box_y + dy - screen_y(a) - a.box_y
    return not (_misses(across, 0, b.width, a.width) or _misses(down, 0, b.height, a.height))


@routine
def _meet(a: Body, b: Body, pixels: bool) -> bool:
    """Where they stand, or on their way there, in strides so short that neither can jump the other."""
    if _meet_at(a, b, 0, 0, pixels):
        return True
    dx, dy = a.moved_x - b.moved_x, a.moved_y - b.moved_y  # takes b back to its start, as a sees it
    wide, high = min(a.width, b.width), min(a.height, b.height)
    if pixels:
        if not (library.is_bitmap(a.image) and library.is_bitmap(b.image)):
            return False
        one, other = library.bitmap(a.image), library.bitmap(b.image)
        wide, high = min(one.width, other.width) + 1 >> 1, min(one.height, other.height) + 1 >> 1
    halvings = 0
    while abs(dx) > wide << halvings or abs(dy) > high << halvings:
        halvings += 1
    for stride in range(1, 1 << halvings):
        if _meet_at(a, b, _part(dx, stride, halvings), _part(dy, stride, halvings), pixels):
            return not _meet_at(a, b, dx, dy, pixels)  # or the step before has told of this meeting
    return False


@inline
def _part(way: int, stride: int, halvings: int) -> int:
    """Rounded towards 0, so that a meets b exactly when b meets a."""
    length = abs(way) * stride >> halvings
    return length if way > 0 else -length


@inline
def _boxes_may_meet(x: int, y: int, a: Body, b: Body) -> bool:
    """`x` and `y` are the corner of a's box."""
    if _misses(screen_x(b) + b.box_x - x, a.moved_x - b.moved_x, b.width, a.width):
        return False
    return not _misses(screen_y(b) + b.box_y - y, a.moved_y - b.moved_y, b.height, a.height)


@inline
def _images_may_meet(x: int, a: Body, b: Body) -> bool:
    """`x` is the left edge of a's image."""
    if not (library.is_bitmap(a.image) and library.is_bitmap(b.image)):
        return False
    across, way = image_x(address(b)) - x, a.moved_x - b.moved_x
    return not _misses(across, way, library.bitmap(b.image).width, library.bitmap(a.image).width)


@kernel
def meet(one: int, other: int, pixels: bool) -> bool:
    a, b = Body(one), Body(other)
    return one != other and a.flags & b.flags & ACTIVE != 0 and _meet(a, b, pixels)


@kernel
def next_met(one: int, after: int, groups: int, pixels: bool) -> int:
    """The slot of the next body in these groups that overlaps `one`, or -1."""
    a, at = Body(one), Body(after).next
    x, y = image_x(one) if pixels else screen_x(a) + a.box_x, screen_y(a) + a.box_y
    while at and a.flags & ACTIVE:
        b = Body(at)
        if b.group & groups and b.flags & ACTIVE and at != one:
            is_near = _images_may_meet(x, a, b) if pixels else _boxes_may_meet(x, y, a, b)
            if is_near and _meet(a, b, pixels):
                return b.slot
        at = b.next
    return -1


@kernel
def next_meeting(after: int, head: int, groups: int, others: int, pixels: bool) -> int:
    """The slot of the next body in `groups` that overlaps one in `others`, or -1."""
    at = Body(after).next
    while at:
        if Body(at).group & groups and next_met(at, head, others, pixels) >= 0:
            return Body(at).slot
        at = Body(at).next
    return -1
