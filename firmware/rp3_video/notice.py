"""A message of the video chip's own. The game chip's next full update replaces it."""

from common import window
from common.limits import INK, WIDTH
from common.memory import clear
from common.mirror import MIRROR, Mirror
from kernel import Bytes, address, kernel, size
from rp3_video.downlink import DOWNLINK

_DARK_BLUE = 0x0010


@kernel
def show(message: Bytes) -> None:
    clear(address(MIRROR), size(Mirror))
    MIRROR.palette.colours[INK] = 0xFFFF
    MIRROR.scene.backdrop = _DARK_BLUE
    window.write_text(0, WIDTH // 16 - len(message), 29, message, 2)
    DOWNLINK.status.intact = 0
    DOWNLINK.palette_changed = 1
