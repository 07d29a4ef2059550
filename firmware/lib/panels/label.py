"""Text, broken into lines. Each line is a canvas in the pool for as long as it is near the viewport."""

import canvas

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panels.picture import Lines, Picture

_WIDEST = 640


def wrap(text: str, font: "canvas.Font", width: int) -> list[str]:
    """Break at newlines and spaces, and inside a word that is wider than a line."""
    lines = []
    for paragraph in text.split("\n"):
        line: str | None = None
        for word in paragraph.split(" "):
            if line is not None:
                if font.width(line + " " + word) <= width:
                    line += " " + word
                    continue
                if not word:
                    continue
                lines.append(line)
            while len(word) > 1 and font.width(word) > width:
                cut = 1
                while font.width(word[: cut + 1]) <= width:
                    cut += 1
                lines.append(word[:cut])
                word = word[cut:]
            line = word
        lines.append(line or "")
    return lines


class Label:
    def __init__(self, text: str, font: "canvas.Font", width: int, ink: int) -> None:
        """With a `width` of 0 only newlines break it."""
        self.text, self.font, self.box_width, self.ink = text, font, width, ink
        self._lines = wrap(text, font, width) if width else text.split("\n")
        self._widths = [min(font.width(line), _WIDEST) for line in self._lines]
        self._canvases: list[canvas.Canvas | None] = [None] * len(self._lines)
        self._seen = [0] * len(self._lines)
        self.width: int = width or max(self._widths)
        self.height: int = len(self._lines) * font.height
        self.seen = 0
        # All its lines as one call, for while the clip cuts none off, and the arguments that this is for.
        self._whole: tuple[Lines, int, int, int] | None = None
        self._whole_seen = -1

    def draw(self, picture: "Picture", x: int, y: int, align: int, height: int) -> None:
        """Only the lines that fit in `height`, though always the first."""
        is_inside = (
            picture.left <= x <= picture.right - self.width
            and picture.top <= y <= picture.bottom - self.height
        )
        if is_inside and self._whole:
            lines, size, old_align, old_height = self._whole
            if align == old_align and height == old_height:
                picture.lines(lines, x, y, size)
                self._whole_seen = self.seen
                return
        self._draw_lines(picture, x, y, align, height, [] if is_inside else None)

    def _draw_lines(
        self, picture: "Picture", x: int, y: int, align: int, height: int, lines: "Lines | None"
    ) -> None:
        step, before = self.font.height, picture.bytes
        for number in range(min(len(self._lines), max(1, height // step))):
            width, top = self._widths[number], y + number * step
            left = x + (self.width - width) * align // 2
            if width and picture.touches(left, top, width, step):
                line = self._canvases[number]
                if line is None and (line := self._make(number)) is None:
                    picture.lacks_text, lines = True, None
                    continue
                picture.line(line.id, left, top, width * step)
                self._seen[number] = self.seen
                if lines is not None:
                    lines.append((line.id, left - x, top - y))
        if lines is not None:
            self._whole = lines, picture.bytes - before, align, height

    def _make(self, number: int) -> "canvas.Canvas | None":
        try:
            line = canvas.Canvas(self._widths[number], self.font.height, wait=False)
        except MemoryError:  # until the pool lets go of the last pictures
            return None
        line.text(0, 0, self._lines[number], self.ink, self.font)
        self._canvases[number] = line
        return line

    def free(self, before: int) -> None:
        """The lines that were last drawn before this picture."""
        if self._whole_seen >= before:
            return
        for number in range(len(self._canvases)):
            line = self._canvases[number]
            if line is not None and self._seen[number] < before:
                line.free()
                self._canvases[number] = self._whole = None
