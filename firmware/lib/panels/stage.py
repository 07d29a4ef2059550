"""Composes the picture of one sequence at one scroll position."""

import panels
from panels import art, sources
from panels.layout import Layout
from panels.motion import ONE, between, ease, frame_at, milliseconds, shake, thousandths
from panels.picture import SPLIT
from panels.schema import field
from panels.settings import MAGENTA_KEY, Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panels.picture import Picture
    from panels.schema import Table
    from panels.screen import Screen

_IMAGES_KEPT = 48
_MOST_SPLITS = 16
_SOON = 32  # pixels


def key_of(layer: "Table") -> int:
    key = layer.get("transparentColor")
    return MAGENTA_KEY if key is True else key or 0


class Stage:
    def __init__(self, comic: "Table", number: int, options: "Table", screen: "Screen") -> None:
        self._comic, self._options, self._screen = comic, options, screen
        self.number = number
        self.sequence: Table = comic["sequences"][number - 1]
        self.layout = Layout(self.sequence, (screen.width, screen.height))
        self.timed = -1  # if 0 or more, the scroll percentage in thousandths, whatever the scroll
        # For each panel in view: by layer, the frame at which its animation was armed.
        self.armed: dict[int, dict[int, int]] = {}
        self._images: dict[int, dict[str, art.Art | None]] = {}  # by key and name
        self._picture = screen.next
        self._scroll = self._frame = self._index = self._done = self._whole = 0
        self._shown = True
        self._soon_x = self._soon_y = 0
        self._splits = self._camera_x = self._camera_y = 0
        self._x = self._y = 0

    def path(self, index: int) -> str:
        return f"sequences[{self.number}].panels[{index + 1}]"

    def visit(self, index: int, scroll: int) -> None:
        """Make `reached` and `pct` speak of this panel."""
        self._index = index
        if self.timed < 0:
            self._done, self._whole = self.layout.done(index, scroll), self.layout.whole(index)
        else:
            self._done, self._whole = self.timed, 1000

    def reached(self, table: "Table") -> bool:
        trigger = table.get("scrollTrigger")
        return not trigger or self._done * 1000 >= thousandths(trigger) * self._whole

    def pct(self) -> float:
        return self._done / self._whole

    def arm(self, index: int, frame: int) -> None:
        """Start the animations of the visited panel that have reached their triggers."""
        armed = self.armed.get(index)
        if armed is None:
            armed = self.armed[index] = {}
        layers = self.sequence["panels"][index].get("layers") or ()
        for number in range(len(layers)):
            animate = layers[number].get("animate")
            if animate and number not in armed and self.reached(animate):
                armed[number] = frame

    def compose(self, scroll: int, frame: int, heading: int = 0, shown: bool = True) -> "Picture":
        """`heading` is 1 or -1 to wish for what lies that way. A picture not `shown` has only such wishes."""
        screen, layout = self._screen, self.layout
        picture = self._picture = screen.begin()
        self._scroll, self._frame, self._shown, self._splits = scroll, frame, shown, 0
        self._soon_x, self._soon_y = (0, heading * _SOON) if layout.vertical else (heading * _SOON, 0)
        covered, index = 0, layout.panel_at(scroll)
        while layout.is_visible(index, scroll):
            start = layout.starts[index] - scroll
            end = start + layout.sizes[index]
            self._fill_gap(covered, end if self.sequence["panels"][index].get("effect") else start)
            self.visit(index, scroll)
            self._panel(self.sequence["panels"][index], start)
            covered = end
            index += 1
        self._fill_gap(covered, layout.view)
        screen.mask(picture)
        return picture

    def _paper(self) -> int:
        return int(field(self.sequence, "backgroundColor", Settings.backgroundColor))

    def _fill_gap(self, start: int, end: int) -> None:
        if start < end:
            screen, picture = self._screen, self._picture
            ink = screen.inks.index(self._paper())
            screen.clip_to_viewport(picture)
            if self.layout.vertical:
                picture.rectangle(screen.left, screen.top + start, screen.width, end - start, ink)
            else:
                picture.rectangle(screen.left + start, screen.top, end - start, screen.height, ink)

    def _shake(self, effect: "Table", salt: int) -> None:
        strength = int(field(effect, "strength", 3))
        self._x += shake(strength, self._frame, salt)
        self._y += shake(strength, self._frame, salt + 1)
        self._picture.lasts_until = 0

    def _panel(self, panel: "Table", start: int) -> None:
        screen, picture, size = self._screen, self._picture, self.layout.sizes[self._index]
        if self.layout.vertical:
            self._x, self._y = screen.left, screen.top + start
            width, height = screen.width, size
        else:
            self._x, self._y = screen.left + start, screen.top
            width, height = size, screen.height
        if panel.get("effect"):
            self._shake(panel["effect"], 0)
        x, y = self._x, self._y
        right, bottom = (
            min(x + width, screen.left + screen.width),
            min(y + height, screen.top + screen.height),
        )
        picture.clip(max(x, screen.left), max(y, screen.top), right, bottom)
        paper = screen.inks.index(field(panel, "backgroundColor", self._paper()))
        layers = panel.get("layers") or ()
        for number in range(len(layers)):
            layer = layers[number]
            self._x, self._y = x, y
            if not ("h" in layer and self._is_box_out_of_view(layer)) and self._place(layer, number):
                self._layer(layer, paper)
                paper = 0
        if paper:
            picture.rectangle(x, y, width, height, paper)
        if panel.get("updateFunction"):
            picture.lasts_until = 0
        if panel.get("renderFunction"):
            picture.lasts_until = 0
            picture.callback(panel["renderFunction"], panel, x, y, self.pct())
        if Settings.borderWidth and not panel.get("borderless"):
            picture.outline(
                x, y, width, height, int(Settings.borderWidth), screen.inks.index(Settings.borderColor)
            )

    def _is_box_out_of_view(self, layer: "Table") -> bool:
        """A short cut for the captions of a long panel."""
        for name in ("animate", "parallax", "effect", "image", "images"):
            if name in layer:
                return False
        get = layer.get
        x, y = self._x + (get("x") or 0), self._y + (get("y") or 0)
        return bool(get("w") and get("h")) and not self._picture.touches(x, y, layer["w"], layer["h"])

    def _place(self, layer: "Table", number: int) -> bool:
        """Move from the panel's origin to the layer's, and say whether the layer shows."""
        get = layer.get
        condition = get("renderCondition")
        if (
            get("visible") is False
            or ("opacity" in layer and field(layer, "opacity", 1) < 0.5)
            or (condition and panels.vars.get(condition["var"]) != condition.get("equals"))
            or ("scrollTrigger" in layer and not (get("images") or self.reached(layer)))
        ):
            return False
        x, y = round(get("x") or 0), round(get("y") or 0)
        animate = get("animate")
        if animate and number in self.armed.get(self._index, ()):
            elapsed = milliseconds(self._frame - self.armed[self._index][number]) - int(
                animate.get("delay") or 0
            )
            eased = ease(animate.get("ease") or "cubicOut", elapsed, int(animate["duration"]))
            x = between(x, round(field(animate, "x", x)), eased)
            y = between(y, round(field(animate, "y", y)), eased)
            if eased < ONE or elapsed < animate["duration"]:
                self._picture.lasts_until = 0
        if get("parallax"):
            shift = self.layout.parallax_shift(self._index, self._scroll, thousandths(layer["parallax"]))
            if self.layout.vertical:
                y += shift
            else:
                x += shift
        self._x += x
        self._y += y
        effect = get("effect")
        if effect and effect["type"] == "shake":
            self._shake(effect, 2 + 2 * number)
        elif effect and self._shown:
            return self._blink(effect)
        return True

    def _blink(self, effect: "Table") -> bool:
        on = int(field(effect, "onMs", 400))
        period, now = max(1, on + int(field(effect, "offMs", 300))), milliseconds(self._frame)
        phase = now % period
        change = frame_at(now - phase + (on if phase < on else period))
        self._picture.lasts_until = min(self._picture.lasts_until, change)
        return phase < on

    def _layer(self, layer: "Table", paper: int) -> None:
        """`paper` is the index to fill the panel with first, or 0 if that has been done."""
        picture, name, frames = self._picture, layer.get("image"), layer.get("images")
        if frames:
            number = max(0, -(-self._done * len(frames) // self._whole) - 1)
            name = frames[number]
            number += -1 if self._soon_x + self._soon_y < 0 else 1
            following = self._image(frames[number], key_of(layer)) if 0 <= number < len(frames) else None
            if following:
                following.draw(picture, self._x, self._y, 0, 0, False)
        image = self._image(name, key_of(layer)) if name else None
        if not (paper and image and self._use_tiles(image, paper)):
            if paper:
                picture.surround(picture.left, picture.top, 0, 0, paper)
            if image:
                image.draw(picture, self._x, self._y, self._soon_x, self._soon_y, self._shown)
        if image and image.palette:
            if picture.palette and picture.palette != image.palette and self._shown:
                self._screen.report(
                    f"{name} has wrong colours beside another sequence's art; see docs/panels.md"
                )
            picture.palette = picture.palette or image.palette
        if layer.get("text") is not None:
            self._text(layer)

    def _image(self, name: str, key: int) -> "art.Art | None":
        images = self._images.get(key)
        if images is None or len(images) > _IMAGES_KEPT:
            images = self._images[key] = {}
        if name not in images:
            path = sources.resolve(self._options, "image", name)
            images[name] = art.find(path, key, self.number)
            if not images[name]:
                images[name] = art.find(path, 0, 0)
                fault = "was not packed with this transparentColor" if images[name] else "is missing"
                self._screen.report(f"the image {path} {fault}")
        return images[name]

    def _use_tiles(self, image: "art.Art", paper: int) -> bool:
        """Let the video chip draw a back layer, if it has it and has a camera for these lines."""
        picture = self._picture
        if not (image.tiles and Settings.useHwScroll) or picture.top >= picture.bottom:
            return False
        background, world_x, world_y, width, height = image.tiles
        camera_x, camera_y = world_x - self._x, world_y - self._y
        if self._splits and (camera_x != self._camera_x or camera_y != self._camera_y):
            if not self.layout.vertical or self._splits == _MOST_SPLITS:
                return False
        if picture.background not in (0, background) or self.sequence["panels"][self._index].get("effect"):
            return False
        self._splits += 1
        self._camera_x, self._camera_y = camera_x, camera_y
        picture.background = background
        picture.add(SPLIT, picture.top, camera_x, camera_y, 0)
        picture.surround(self._x, self._y, width, height, paper)
        return True

    def _text(self, layer: "Table") -> None:
        screen, picture, get = self._screen, self._picture, layer.get
        padding = int(get("padding") or 0)
        boxed = get("w") and get("h")
        font = screen.font(get("font") or (self._comic.get("font") if boxed else None))
        width = max(1, int(layer["w"]) - 2 * padding) if boxed else 0
        label = screen.label(layer, layer["text"], font, width, field(layer, "color", Settings.textColor))
        if not self._shown:  # it is wrapped now, in an idle frame
            return
        height = int(layer["h"]) - 2 * padding if boxed else label.height
        if label.height > max(height, font.height):
            screen.report(
                f"{self.path(self._index)}: its text needs an h of {label.height + 2 * padding}, and is cut"
            )
        paper = get("bg")
        if paper is not None and paper is not False:
            picture.rectangle(
                self._x, self._y, label.width + 2 * padding, height + 2 * padding, screen.inks.index(paper)
            )
        label.draw(picture, self._x + padding, self._y + padding, get("align") or 0, height)
