"""The kernels of the `scene` library. Not for games."""

from rp2_game.scene_parts import active_image, follow, forget, note, reach, repeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    __all__ = ["active_image", "follow", "forget", "note", "reach", "repeat"]
