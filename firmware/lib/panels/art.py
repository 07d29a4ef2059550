"""An image as the packer stored it: a grid of slices, and perhaps a place among the video chip's tiles.

Its asset is HEADER, then for each slice in reading order a SLICE: its id, or 0 if it is empty, and its pages.
"""

import struct

import gfx

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panels.picture import Picture

HEADER = "<7H"  # palette, left, top, a slice's width and height, columns, rows
SLICE = "<2H"
TILES = "<H4i"  # background, x and y in its world, width, height
IMAGE_ASSET = "comic-image:"
BACKGROUND = "comic-"  # and its number; 0 is empty

_HEADER_BYTES = 14
_PAGE_BYTES = 64


def image_asset(path: str, key: int) -> str:
    return f"{IMAGE_ASSET}{key}:{path}"


def tiles_asset(path: str, sequence: int) -> str:
    return f"comic-tiles:{sequence}:{path}"


class Art:
    def __init__(self, data: memoryview, tiles: "memoryview | None") -> None:
        self._data = data
        self._header = struct.unpack_from(HEADER, data)
        self.palette: int = self._header[0]
        self.tiles = struct.unpack_from(TILES, tiles) if tiles else None

    def draw(self, picture: "Picture", x: int, y: int, soon_x: int, soon_y: int, shown: bool) -> None:
        """Add the slices in the picture's clip, and wish for those that it meets if it moves on that far."""
        _, left, top, width, height, columns, rows = self._header
        data = self._data
        x += left
        y += top
        left, right = picture.left - x, picture.right - x
        top, bottom = picture.top - y, picture.bottom - y
        first = max(0, (left + soon_x if soon_x < 0 else left) // width)
        end = min(columns, ((right + soon_x if soon_x > 0 else right) - 1) // width + 1)
        end_row = min(rows, ((bottom + soon_y if soon_y > 0 else bottom) - 1) // height + 1)
        for row in range(max(0, (top + soon_y if soon_y < 0 else top) // height), end_row):
            down = row * height
            row_shown = shown and top - height < down < bottom
            for column in range(first, end):
                at = _HEADER_BYTES + 4 * (row * columns + column)
                id = data[at] | data[at + 1] << 8
                if id:
                    size = (data[at + 2] | data[at + 3] << 8) * _PAGE_BYTES
                    if row_shown and left - width < column * width < right:
                        picture.sprite(id, x + column * width, y + down, size)
                    else:
                        picture.wish(id, size)


def find(path: str, key: int, sequence: int) -> Art | None:
    data = gfx.asset(image_asset(path, key))
    return Art(data, None if key else gfx.asset(tiles_asset(path, sequence))) if data else None
