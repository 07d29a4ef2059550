"""The simulated display takes RGB565 as it is."""

from kernel import inline


@inline
def for_pins(pair: int) -> int:
    return pair
