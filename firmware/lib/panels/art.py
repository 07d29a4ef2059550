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
        header = struct.unpack_from(HEADER, data)
        self.palette, self._left, self._top, self._width, self._height, self._columns, self._rows = header
        self.tiles = struct.unpack_from(TILES, tiles) if tiles else None

    def draw(self, picture: "Picture", x: int, y: int, soon_x: int, soon_y: int, shown: bool) -> None:
        """Add the slices in the picture's clip, and wish for those that it meets if it moves on that far.

        If it is not `shown`, wish for those in the clip.
        """
        x += self._left
        y += self._top
        width, height = self._width, self._height
        # These count slices.
        left, right = (picture.left - x) // width, (picture.right - x - 1) // width + 1
        top, bottom = (picture.top - y) // height, (picture.bottom - y - 1) // height + 1
        if shown:
            span = self._span(left, top, right, bottom)
            if span:
                picture.slices(
                    self, span, x + left * width if left > 0 else x, y + top * height if top > 0 else y
                )
            if soon_y > 0:
                top, bottom = bottom, (picture.bottom + soon_y - y - 1) // height + 1
            elif soon_y:
                top, bottom = (picture.top + soon_y - y) // height, top
            elif soon_x > 0:
                left, right = right, (picture.right + soon_x - x - 1) // width + 1
            else:
                left, right = (picture.left + soon_x - x) // width, left
        if top < self._rows and left < self._columns and bottom > 0 and right > 0:
            self._wish(picture, self._span(left, top, right, bottom))

    def _span(self, left: int, top: int, right: int, bottom: int) -> int:
        """A block of slices as the number of its first << 16, its columns << 8, and its rows; or 0."""
        columns, rows = self._columns, self._rows
        if left < 0:  # `min` and `max` take several times as long
            left = 0
        if top < 0:
            top = 0
        across = (right if right < columns else columns) - left
        down = (bottom if bottom < rows else rows) - top
        return top * columns + left << 16 | across << 8 | down if across > 0 and down > 0 else 0

    def _wish(self, picture: "Picture", span: int) -> None:
        data, start = self._data, _HEADER_BYTES + (span >> 16 << 2)
        for _ in range(span & 0xFF):
            for at in range(start, start + ((span >> 8 & 0xFF) << 2), 4):
                id = data[at] | data[at + 1] << 8
                if id:
                    picture.wish(id, (data[at + 2] | data[at + 3] << 8) * _PAGE_BYTES)
            start += self._columns << 2

    def load(self, span: int) -> int:
        """Bring a span into the pool. Returns its bytes, as a negative number if some are not there yet."""
        data, load, stride = self._data, gfx.load, self._columns << 2
        start, length = _HEADER_BYTES + (span >> 16 << 2), (span >> 8 & 0xFF) << 2
        pages, sign = 0, 1
        for _ in range(span & 0xFF):
            for at in range(start, start + length, 4):
                id = data[at] | data[at + 1] << 8
                if id:
                    pages += data[at + 2] | data[at + 3] << 8
                    if not load(id):
                        sign = -1
            start += stride
        return sign * pages * _PAGE_BYTES

    def play(self, span: int, x: int, top: int) -> None:
        """Draw a span, by columns, of which most images have only one."""
        data, sprite = self._data, gfx.sprite
        height, stride = self._height, self._columns << 2
        start, bottom = _HEADER_BYTES + (span >> 16 << 2), top + (span & 0xFF) * height
        for at in range(start, start + ((span >> 8 & 0xFF) << 2), 4):
            y = top
            while y < bottom:
                id = data[at] | data[at + 1] << 8
                if id:
                    sprite(id, x, y)
                at += stride
                y += height
            x += self._width


def find(path: str, key: int, sequence: int) -> Art | None:
    data = gfx.asset(image_asset(path, key))
    return Art(data, None if key else gfx.asset(tiles_asset(path, sequence))) if data else None
