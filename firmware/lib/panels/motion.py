"""Easings and effects, in integers: the boards' floats are not the PC's."""

ONE = 1 << 14
_BITS = 14


def milliseconds(frames: int) -> int:
    return frames * 50 // 3


def frame_at(time: int) -> int:
    """The first by which that many milliseconds have passed."""
    return (time * 3 + 49) // 50


def thousandths(fraction: float) -> int:
    return round(fraction * 1000)


def _ease_in(name: str, t: int) -> int:
    if name.startswith("quad"):
        return t * t >> _BITS
    if name.startswith("cubic"):
        return (t * t >> _BITS) * t >> _BITS
    rest = ONE - t
    square = rest * rest >> _BITS
    # 1 - sin(rest * pi / 2), by a polynomial that is exact at both ends.
    return ONE - (rest * (25733 - (square * (10540 - (square * 1191 >> _BITS)) >> _BITS)) >> _BITS)


def ease(name: str, elapsed: float, duration: float) -> int:
    """From 0 to ONE as `elapsed` goes from 0 to `duration`."""
    if elapsed >= duration:
        return ONE
    t = max(0, int(elapsed * ONE // duration)) if duration else 0
    if name == "linear":
        return t
    if name.endswith("InOut"):
        return _ease_in(name, 2 * t) >> 1 if 2 * t < ONE else ONE - (_ease_in(name, 2 * (ONE - t)) >> 1)
    return ONE - _ease_in(name, ONE - t) if name.endswith("Out") else _ease_in(name, t)


def between(first: int, last: int, eased: int) -> int:
    return first + ((last - first) * eased + ONE // 2 >> _BITS)


def shake(strength: int, frame: int, salt: int) -> int:
    """Up to `strength` either way. It leaves `random` to the game."""
    n = (frame * 7 + salt * 53) % 251
    return (n * n * n * 37 + n * 11) % 1009 % (2 * strength + 1) - strength
