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

    def draw(self, picture: "Picture", x: int, y: int) -> None:
        """Add the slices that the picture's clip shows."""
        _, left, top, width, height, columns, rows = self._header
        data = self._data
        x += left
        y += top
        first = max(0, (picture.left - x) // width)
        end = min(columns, (picture.right - x + width - 1) // width)
        for row in range(
            max(0, (picture.top - y) // height), min(rows, (picture.bottom - y + height - 1) // height)
        ):
            for column in range(first, end):
                at = _HEADER_BYTES + 4 * (row * columns + column)
                id = data[at] | data[at + 1] << 8
                if id:
                    pages = data[at + 2] | data[at + 3] << 8
                    picture.sprite(id, x + column * width, y + row * height, pages * _PAGE_BYTES)


def find(path: str, key: int, sequence: int) -> Art | None:
    data = gfx.asset(image_asset(path, key))
    return Art(data, None if key else gfx.asset(tiles_asset(path, sequence))) if data else None
