"""The VGA board has red on the low pins, where RGB565 has blue."""

from kernel import inline, lsr


@inline
def for_pins(pair: int) -> int:
    """One or two RGB565 pixels, as the pins want them."""
    return (pair & 0x001F001F) << 11 | pair & 0x07E007E0 | lsr(pair, 11) & 0x001F001F
