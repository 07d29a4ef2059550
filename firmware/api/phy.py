"""Actors: things that move, animate, and collide with the map and with each other. See docs/phy.md."""

from array import array as _array

from common import motion_assets as _assets
from rp2_game import animator as _animator
from rp2_game import bodies as _bodies
from rp2_game import library as _library
from rp2_game import motion as _motion
from rp2_game import overlaps as _overlaps
from rp2_game import terrain as _terrain
from rp2_game.checks import within as _within
from rp2_game.checks import wrong_type as _wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

ALL = 0xFFFF

FREE = _assets.FREE
SOLID = _assets.SOLID
ONE_WAY = _assets.ONE_WAY

UP = _bodies.UP
DOWN = _bodies.DOWN
LEFT = _bodies.LEFT
RIGHT = _bodies.RIGHT
BLOCKED = UP | DOWN | LEFT | RIGHT
FINISHED = _bodies.FINISHED
OFF_SCREEN = _bodies.OFF_SCREEN

_bodies.start()
_head = _bodies.head()
_by_slot: "list[Any]" = []
_removed: "list[Actor]" = []
_animations: "dict[object, Animation]" = {}
_single = _array("f", [0])
_solids_found = False


def _fixed(name: str, value: float, low: int = -_bodies.MAX_SPEED, high: int = _bodies.MAX_SPEED) -> int:
    if isinstance(value, int):
        if low <= value <= high:
            return value << 8
    elif isinstance(value, float):
        _single[0] = value
        fixed = _bodies.from_float(_single)
        if low << 8 <= fixed <= high << 8:
            return fixed
    else:
        raise _wrong_type(name, "a number", value)
    raise ValueError(f"{name} must be from {low} to {high}, not {value}")


def _place(name: str, value: float) -> int:
    return _fixed(name, value, -_bodies.MAX_POSITION, _bodies.MAX_POSITION)


def _bitmap(image: "int | str") -> int:
    id = _library.find(_library.BITMAPS, image) if isinstance(image, str) else image
    if id is None or not _library.knows(id):
        raise ValueError(f"no bitmap {image!r} in the bundle")
    return id


class Animation:
    """Frames and their times. `animation()` makes one, which any number of actors can play."""

    def __init__(self, at: int) -> None:
        self._at = at


def animation(
    frames: "str | Sequence[int | str]", ms: "int | Sequence[int]" = 100, mode: str = "loop"
) -> Animation:
    """The bundle's animation "group/name", or one made of these ids or regions' names."""
    if isinstance(frames, str):
        return _animations.get(frames) or _named_animation(frames)
    modes = ("loop", "once", "pingpong")
    if mode not in modes:
        raise ValueError(f"the mode is 'loop', 'once' or 'pingpong', not {mode!r}")
    ids = tuple([_bitmap(frame) for frame in frames])
    _within("the number of frames", len(ids), 1, _assets.MAX_FRAMES)
    times: Any = tuple(ms) if isinstance(ms, (list, tuple)) else (ms,) * len(ids)
    if len(times) != len(ids):
        raise ValueError(f"{len(ids)} frames need as many times, not {len(times)}")
    for time in times:
        _within("a frame's time in ms", time, 1, _assets.MAX_MS)
    key = (ids, times, mode)  # its memory is never given back, so equal animations share it
    if key not in _animations:
        at = _animator.make(len(ids), modes.index(mode))
        for index in range(len(ids)):
            _animator.set_frame(at, index, ids[index], times[index])
        _animations[key] = Animation(at)
    return _animations[key]


def _named_animation(name: str, what: str = "animation") -> Animation:
    index = _library.find(_library.ASSETS, "anim:" + name)
    if index >= 0:
        _animations[name] = Animation(_library.asset_address(index))
        return _animations[name]
    if not _library.count(_library.BITMAPS):
        raise ValueError(f"no {what} '{name}': call gfx.bundle() first")
    assets = [_library.name_of(_library.ASSETS, index) for index in range(_library.count(_library.ASSETS))]
    known = ", ".join([asset[5:] for asset in assets if asset.startswith("anim:")]) or "none"
    raise ValueError(f"no {what} '{name}'; the bundle's animations are: {known}")


def _bit(field: str, bit: int, settable: bool = True) -> "Any":
    def read(actor: "Actor") -> bool:
        return bool(getattr(actor._body, field) & bit)

    def write(actor: "Actor", on: bool) -> None:
        bits = getattr(actor._body, field)
        setattr(actor._body, field, bits | bit if on else bits & ~bit)

    return property(read, write) if settable else property(read)


def _whole(field: str, low: int, high: int) -> "Any":
    def write(actor: "Actor", value: int) -> None:
        _within(field, value, low, high)
        setattr(actor._body, field, value)

    return property(lambda actor: getattr(actor._body, field), write)


def _fractional(field: str, low: int = -_bodies.MAX_SPEED, high: int = _bodies.MAX_SPEED) -> "Any":
    def read(actor: "Actor") -> float:
        fixed: int = getattr(actor._body, field)
        return fixed / 256 if fixed & 255 else fixed >> 8

    return property(read, lambda actor, value: setattr(actor._body, field, _fixed(field, value, low, high)))


class _Gone:
    """Stands for the body and the address of an actor whose memory another may now have."""

    def __get__(self, actor: object, owner: object) -> "Any":
        raise ValueError("this actor was removed, or its __init__ has not called Actor's")


class Actor:
    """An image or an animation with its top left corner at (x, y): in the world, or on the `screen`."""

    _body: "_bodies.Body" = _Gone()  # type: ignore[assignment]
    _at: int = _Gone()  # type: ignore[assignment]
    _sprite: "list[Any] | None" = None
    _gone = False

    def __init__(
        self,
        image: "str | int | Animation | None" = None,
        x: float = 0,
        y: float = 0,
        *,
        box: "tuple[int, int, int, int] | None" = None,
        screen: bool = False,
        **attributes: "Any",
    ) -> None:
        at = _bodies.take()
        if at < 0 and _removed:
            _sweep()
            at = _bodies.take()
        if at < 0:
            raise ValueError(f"at most {_bodies.MAX_BODIES} actors can exist; remove() or spawn() old ones")
        self._at = at
        self._body = body = _bodies.Body(at)
        if body.slot == len(_by_slot):
            _by_slot.append(None)
        _by_slot[body.slot] = self
        body.flags = _bodies.ACTIVE | _bodies.VISIBLE | (_bodies.ON_SCREEN if screen else _bodies.COLLIDES)
        body.group, body.max_fall, body.width, body.height = 1, _bodies.MAX_SPEED << 8, 1, 1
        try:
            self._set_up(image, x, y, box, attributes)
        except Exception:
            Actor.remove(self)
            raise

    def _set_up(self, image: "Any", x: float, y: float, box: "Any", attributes: "dict[str, Any]") -> None:
        image = _animations.get(image, image)
        is_name = isinstance(image, str)
        if isinstance(image, Animation) or (is_name and _library.find(_library.ASSETS, "anim:" + image) >= 0):
            self.play(image)
        elif is_name and _library.find(_library.BITMAPS, image) < 0:
            _named_animation(image, "region or animation")  # raises, with the names that there are
        else:
            self.image = image
        if box is None and image is not None:
            both = _library.bitmap_size(self._body.image)
            box = (0, 0, both >> 16, both & 0xFFFF)
        if box is not None:
            self.box = box
        self.x, self.y = x, y
        for name, value in attributes.items():
            if not isinstance(getattr(Actor, name, None), property):
                raise TypeError(f"an actor has no attribute '{name}'")
            setattr(self, name, value)

    vx: float = _fractional("vx")
    vy: float = _fractional("vy")
    gravity: float = _fractional("gravity")
    max_fall: float = _fractional("max_fall", 0)
    bounce: float = _fractional("bounce", 0, 1)
    group: int = _whole("group", 1, ALL)
    layer: int = _whole("layer", 0, 255)
    until: int = _whole("until", 0, BLOCKED | FINISHED | OFF_SCREEN)
    flags: int = _whole("flips", 0, 3)
    visible: bool = _bit("flags", _bodies.VISIBLE)
    collides: bool = _bit("flags", _bodies.COLLIDES)
    patrols: bool = _bit("flags", _bodies.PATROLS)
    on_ground: bool = _bit("events", DOWN, False)
    on_ceiling: bool = _bit("events", UP, False)
    finished: bool = _bit("events", FINISHED, False)

    @property
    def x(self) -> int:
        return self._body.x >> 8

    @x.setter
    def x(self, value: float) -> None:
        self._body.x = _place("x", value)

    @property
    def y(self) -> int:
        return self._body.y >> 8

    @y.setter
    def y(self, value: float) -> None:
        self._body.y = _place("y", value)

    @property
    def box(self) -> tuple[int, int, int, int]:
        """The hit box: (x, y, width, height) from the corner of the unflipped image."""
        body = self._body
        return body.box_x, body.box_y, body.width, body.height

    @box.setter
    def box(self, value: tuple[int, int, int, int]) -> None:
        x, y, width, height = value
        _within("the box's x", x, -8192, 8192)
        _within("the box's y", y, -8192, 8192)
        _within("the box's width", width, 1, 8192)
        _within("the box's height", height, 1, 8192)
        body = self._body
        body.box_x = x
        body.box_y = y
        body.width = width
        body.height = height

    @property
    def left(self) -> int:
        return (self._body.x >> 8) + self._body.box_x

    @property
    def top(self) -> int:
        return (self._body.y >> 8) + self._body.box_y

    @property
    def right(self) -> int:
        body = self._body
        return (body.x >> 8) + body.box_x + body.width

    @property
    def bottom(self) -> int:
        body = self._body
        return (body.y >> 8) + body.box_y + body.height

    @property
    def facing(self) -> int:
        """1 for right, as the art is drawn, or -1 for left. Setting 0 leaves it as it is."""
        return -1 if self._body.flips & 1 else 1

    @facing.setter
    def facing(self, value: float) -> None:
        if value:
            self._body.flips = self._body.flips & 2 | (1 if value < 0 else 0)

    @property
    def active(self) -> bool:
        """An inactive actor is not stepped, drawn or hit."""
        return not self._gone and self._body.flags & _bodies.ACTIVE != 0

    @active.setter
    def active(self, on: bool) -> None:
        flags = self._body.flags & ~_bodies.ACTIVE
        self._body.flags = flags | _bodies.ACTIVE if on and not flags & _bodies.REMOVED else flags

    @property
    def blocked(self) -> int:
        """The sides on which the map stopped it in the last step: UP, DOWN, LEFT and RIGHT as bits."""
        return self._body.events & BLOCKED

    @property
    def rising(self) -> bool:
        return self._body.vy < 0

    @property
    def falling(self) -> bool:
        return self._body.vy > 0

    @property
    def heading(self) -> int:
        """The sign of `vx`."""
        vx = self._body.vx
        return 1 if vx > 0 else -1 if vx else 0

    @property
    def image(self) -> "int | None":
        """The id of the bitmap that shows. Setting an id, a region's name or None stops the animation."""
        return None if self._body.image < 0 else self._body.image

    @image.setter
    def image(self, value: "int | str | None") -> None:
        self._body.image = -1 if value is None else _bitmap(value)
        _animator.begin(self._at, 0)

    @property
    def frame(self) -> int:
        """The number of the animation's frame that shows, from 0."""
        return _animator.frame_number(self._at)

    def play(self, name: "str | Animation", restart: bool = False) -> None:
        """Start an animation, unless it is the one that is playing."""
        if isinstance(name, str):
            name = _animations.get(name) or _named_animation(name)
        elif not isinstance(name, Animation):
            raise _wrong_type("an animation", "a name or from phy.animation()", name)
        if restart or self._body.animation != name._at:
            _animator.begin(self._at, name._at)

    def accelerate(self, ax: float, ay: float = 0) -> None:
        """Add to the velocity."""
        body, most = self._body, _bodies.MAX_SPEED << 8
        body.vx = max(-most, min(body.vx + _fixed("ax", ax), most))
        body.vy = max(-most, min(body.vy + _fixed("ay", ay), most))

    def approach(self, vx: "float | None", vy: "float | None" = None, rate: float = 1) -> None:
        """Bring the velocity nearer to (vx, vy) by at most `rate`. None leaves that axis alone."""
        body, most = self._body, _fixed("rate", rate, 0, _bodies.MAX_SPEED)
        if vx is not None:
            body.vx += max(-most, min(_fixed("vx", vx) - body.vx, most))
        if vy is not None:
            body.vy += max(-most, min(_fixed("vy", vy) - body.vy, most))

    def drop(self) -> None:
        """Fall through one-way cells in the next step."""
        self._body.flags |= _bodies.DROPPING

    def overlaps(self, other: "Actor", pixels: bool = False) -> bool:
        """Whether the hit boxes overlap, or with `pixels` the images' visible pixels."""
        return _overlaps.meet(self._at, other._at, pixels)

    def hit(self, groups: int = ALL, pixels: bool = False) -> "Any":
        """The oldest actor in these groups that overlaps this one, or None."""
        slot = _overlaps.next_met(self._at, _head, groups, pixels)
        return None if slot < 0 else _by_slot[slot]

    def draw(self) -> None:
        """Draw this actor alone."""
        _animator.draw_one(self._at)

    def remove(self) -> None:
        """End it for good. Its attributes can be read until the next `step()`."""
        if not self._gone and not self._body.flags & _bodies.REMOVED:
            self._body.flags = self._body.flags & ~_bodies.ACTIVE | _bodies.REMOVED
            _removed.append(self)


def _sweep() -> None:
    for index in range(len(_removed) - 1, -1, -1):
        actor = _removed[index]
        if not actor._body.visits:
            _by_slot[actor._body.slot] = None
            del _removed[index], actor._body, actor._at
            actor._gone = True
    _bodies.sweep()


def _find_solids() -> None:
    global _solids_found
    _solids_found = _library.count(_library.BITMAPS) > 0
    index = _library.find(_library.ASSETS, "solids")
    if index >= 0:
        _terrain.use_solids(_library.asset_address(index))


def step(groups: int = ALL) -> None:
    """Move and animate the active actors by one frame."""
    if _removed:
        _sweep()
    if not _solids_found:
        _find_solids()
    _motion.step(groups)


def draw(groups: int = ALL) -> None:
    """Draw the actors where the last `gfx.camera()` puts them: higher layers, then newer actors, in front."""
    _animator.draw(groups)


def sprite(actor: Actor) -> "list[Any]":
    """The arguments for `gfx.sprite`. Each actor has one such list, which the next call overwrites."""
    arguments, body = actor._sprite, actor._body
    if arguments is None:
        arguments = actor._sprite = [None, 0, 0, 0]
    shows = body.flags & _bodies.ACTIVE and body.flags & _bodies.VISIBLE and body.image >= 0
    arguments[0] = body.image if shows else None
    arguments[1] = _animator.image_x(actor._at)
    arguments[2] = _animator.image_y(actor._at)
    arguments[3] = body.flips
    return arguments


def _visit(function: "Callable[..., object]", a: Actor, b: Actor) -> None:
    """Call it with one actor or two, which keep their places in the list whatever it does."""
    a._body.visits += 1
    b._body.visits += 1
    try:
        function(a) if a is b else function(a, b)
    finally:
        a._body.visits -= 1
        b._body.visits -= 1


def collide(groups: int, others: int, function: "Callable[[Any, Any], object]", pixels: bool = False) -> None:
    """Call `function(a, b)` once for each overlapping pair, with a in `groups` and b in `others`."""
    slot = _overlaps.next_meeting(_head, _head, groups, others, pixels)
    while slot >= 0:
        a = _by_slot[slot]
        met = _overlaps.next_met(a._at, _head, others, pixels)
        while met >= 0:
            b = _by_slot[met]
            if met > slot or not (a._body.group & others and b._body.group & groups):
                _visit(function, a, b)
            met = _overlaps.next_met(a._at, b._at, others, pixels)
        slot = _overlaps.next_meeting(a._at, _head, groups, others, pixels)


def each(groups: int, function: "Callable[[Any], object]") -> None:
    """Call `function(actor)` for the active actors in these groups, oldest first."""
    slot = _bodies.following(_head, groups, _bodies.ACTIVE)
    while slot >= 0:
        actor = _by_slot[slot]
        _visit(function, actor, actor)
        slot = _bodies.following(actor._at, groups, _bodies.ACTIVE)


def actors(groups: int = ALL) -> "list[Any]":
    """A new list of the active actors in these groups."""
    found: list[Actor] = []
    each(groups, found.append)
    return found


def count(groups: int = ALL) -> int:
    """The number of active actors in these groups."""
    return _bodies.count(groups)


def spawn(groups: int, x: float, y: float, vx: float = 0, vy: float = 0) -> "Any":
    """Activate an inactive actor of these groups, with its animation at the start. None if there is none."""
    slot = _bodies.following(_head, groups, 0)
    if slot < 0:
        return None
    actor = _by_slot[slot]
    body = actor._body
    body.x = _place("x", x)
    body.y = _place("y", y)
    body.vx = _fixed("vx", vx)
    body.vy = _fixed("vy", vy)
    body.events = 0
    body.flags |= _bodies.ACTIVE
    _animator.begin(actor._at, body.animation)
    return actor


def clear(groups: int = ALL) -> None:
    """Remove the actors in these groups, active or not."""
    for actor in _by_slot:
        if actor is not None and actor._body.group & groups:
            actor.remove()
    _sweep()  # now, so that the next level can have their memory


def mark(kind: int, tiles: "int | Iterable[int]") -> None:
    """Make a tile id, or several, SOLID, ONE_WAY or FREE in every background."""
    _within("the kind", kind, FREE, ONE_WAY)
    if isinstance(tiles, int):
        _within("a tile", tiles, 0, 1023)
        _terrain.mark(tiles, kind)
    else:
        for tile in tiles:
            _within("a tile", tile, 0, 1023)
            _terrain.mark(tile, kind)


def edges(sides: int) -> None:
    """Make all beyond these sides of the world solid, such as `LEFT | RIGHT`. At first none is."""
    _within("the sides", sides, 0, BLOCKED)
    _terrain.set_edges(sides)


def kind_at(x: int, y: int) -> int:
    """FREE, SOLID or ONE_WAY, for the cell that holds the world's pixel (x, y)."""
    if not _solids_found:
        _find_solids()
    return _terrain.kind_at(x, y)
