"""What a console with no game shows. Every colour wire and the whole link have a part in it."""

import gfx

_BARS = 8
_STEPS = 32


def show() -> None:
    for bar in range(_BARS):
        gfx.color(1 + bar, 255 * (~bar >> 1 & 1), 255 * (~bar >> 2 & 1), 255 * (~bar & 1))
        gfx.rect(bar * 80, 0, 80, 200, 1 + bar)
    for channel in range(3):
        for step in range(_STEPS):
            index = 16 + channel * _STEPS + step
            gfx.color(index, *[step * 8 if part == channel else 0 for part in range(3)])
            gfx.rect(step * 20, 216 + channel * 40, 20, 32, index)
    gfx.text(32, 45, "TWINBEAM", 2)
    gfx.text(22, 50, "NO GAME YET: RUN 'TWINBEAM DEPLOY'")
    gfx.flip()
