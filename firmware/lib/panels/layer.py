"""What a layer's fields come to, worked out once and again only when they change."""

from panels.motion import thousandths
from panels.schema import field
from panels.settings import MAGENTA_KEY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from panels.schema import Table


def key_of(fields: "Table") -> int:
    key = fields.get("transparentColor")
    return MAGENTA_KEY if key is True else key or 0


class Layer:
    """It is out of date once `fields` differs from the layer's dict. Dicts and lists in that are shared."""

    fields: "Table | None" = None

    def read(self, fields: "Table") -> None:
        get = fields.get
        self.x: int = round(get("x") or 0)
        self.y: int = round(get("y") or 0)
        self.parallax = thousandths(get("parallax") or 0)
        self.animate: Table | None = get("animate")
        self.effect: Table | None = get("effect")
        self.is_hidden = get("visible") is False or field(fields, "opacity", 1) < 0.5
        self.has_terms = self.is_hidden or bool(get("renderCondition") or get("scrollTrigger"))
        # The name, the frames' names and the colour key.
        self.art: Any = (
            (get("image"), get("images"), key_of(fields)) if get("image") or get("images") else None
        )
        self.text: Any = None
        if get("text") is not None:
            padding, width, height = int(get("padding") or 0), 0, 0  # of the lines, if they wrap
            if get("w") and get("h"):
                width, height = max(1, int(fields["w"]) - 2 * padding), int(fields["h"]) - 2 * padding
            self.text = get("font"), get("color"), get("align") or 0, padding, width, height
        self.fields = fields.copy()
