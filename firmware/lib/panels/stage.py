"""Composes the picture of one sequence at one scroll position."""

import panels
from panels import art, sources
from panels.layer import Layer
from panels.layout import Layout
from panels.motion import ONE, between, ease, frame_at, milliseconds, shake, thousandths
from panels.schema import field
from panels.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panels.picture import Picture
    from panels.schema import Table
    from panels.screen import Screen

_IMAGES_KEPT = 48
_LAYERS_KEPT = 16  # each takes about 250 bytes of the heap
_MOST_SPLITS = 16
_SOON = 32  # pixels


class Stage:
    def __init__(self, comic: "Table", number: int, options: "Table", screen: "Screen") -> None:
        self._comic, self._options, self._screen = comic, options, screen
        self.number = number
        self.sequence: Table = comic["sequences"][number - 1]
        self.layout = Layout(self.sequence, (screen.width, screen.height))
        self.timed = -1  # if 0 or more, the scroll percentage in thousandths, whatever the scroll
        self._in_view = range(0)
        # These two are by a layer's place: its panel's index << 16, and its number.
        self._layers: dict[int, Layer] = {}
        self._armed: dict[int, int] = {}  # the frame at which its animation was
        self._spare_layer = Layer()
        self._images: dict[int, dict[str, art.Art | None]] = {}  # by key and name
        self._picture = screen.next
        self._scroll = self._frame = self._index = 0
        self._shown = True
        self._soon_x = self._soon_y = 0
        self._splits = self._camera_x = self._camera_y = 0
        self._x = self._y = 0

    def path(self, index: int) -> str:
        return f"sequences[{self.number}].panels[{index + 1}]"

    def visit(self, index: int, scroll: int) -> None:
        """Make `reached` and `pct` speak of this panel."""
        self._index, self._scroll = index, scroll

    def _progress(self) -> tuple[int, int]:
        return self.layout.progress(self._index, self._scroll) if self.timed < 0 else (self.timed, 1000)

    def reached(self, table: "Table") -> bool:
        trigger = table.get("scrollTrigger")
        if not trigger:
            return True
        done, whole = self._progress()
        return done * 1000 >= thousandths(trigger) * whole

    def pct(self) -> float:
        done, whole = self._progress()
        return done / whole

    def compose(self, scroll: int, frame: int, heading: int = 0, shown: bool = True) -> "Picture":
        """`heading` is 1 or -1 to wish for what lies that way. A picture not `shown` has only such wishes."""
        layout = self.layout
        self._picture = self._screen.begin()
        self._scroll, self._frame, self._shown = scroll, frame, shown
        self._splits = covered = 0
        if layout.vertical:
            self._soon_y = heading * _SOON
        else:
            self._soon_x = heading * _SOON
        in_view = layout.in_view(scroll)
        if shown and in_view is not self._in_view:
            self._keep(in_view)
        for index in in_view:
            panel = self.sequence["panels"][index]
            start = layout.starts[index] - scroll
            end = start + layout.sizes[index]
            effect = panel.get("effect")
            if effect or covered < start:
                self._fill_gap(covered, end if effect else start)
            self._index = index
            self._panel(panel, effect, start, end)
            covered = end
        if covered < layout.view:
            self._fill_gap(covered, layout.view)
        self._screen.mask(self._picture)
        return self._picture

    def _keep(self, in_view: range) -> None:
        """The animations of the panels that have left re-arm."""
        self._in_view = in_view
        for table in (self._layers, self._armed):
            for place in list(table):
                if place >> 16 not in in_view:
                    del table[place]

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

    def _panel(self, panel: "Table", effect: "Table | None", start: int, end: int) -> None:
        screen, picture = self._screen, self._picture
        left, top = screen.left, screen.top
        if self.layout.vertical:
            x, y = left, top + start
            width, height = screen.width, end - start
        else:
            x, y = left + start, top
            width, height = end - start, screen.height
        if effect:
            self._x, self._y = x, y
            self._shake(effect, 0)
            x, y = self._x, self._y
        picture.clip(  # `min` and `max` take several times as long
            x if x > left else left,
            y if y > top else top,
            x + width if x + width < screen.right else screen.right,
            y + height if y + height < screen.bottom else screen.bottom,
        )
        self._draw_layers(panel, x, y)
        if panel.get("updateFunction"):
            picture.lasts_until = 0
        if panel.get("renderFunction"):
            picture.lasts_until = 0
            picture.callback(panel["renderFunction"], panel, x, y, self.pct())
        if Settings.borderWidth and not panel.get("borderless"):
            picture.outline(
                x, y, width, height, int(Settings.borderWidth), screen.inks.index(Settings.borderColor)
            )

    def _draw_layers(self, panel: "Table", x: int, y: int) -> None:
        layout, index = self.layout, self._index
        paper = panel.get("backgroundColor")
        paper = self._screen.inks.index(self._paper() if paper is None else paper)
        twice_off_centre = 2 * (layout.starts[index] - self._scroll) + layout.sizes[index] - layout.view
        place = (index << 16) - 1
        for fields in panel.get("layers") or ():
            place += 1
            if "h" in fields and self._is_box_out_of_view(fields, x, y):
                if self._shown:
                    self._layers.pop(place, None)
                continue
            layer = self._layers.get(place)
            if layer is None:
                layer = self._new_layer(place)
            if layer.fields != fields:
                layer.read(fields)
            self._x, self._y = x + layer.x, y + layer.y
            if layer.animate and place not in self._armed and self._shown and self.reached(layer.animate):
                self._armed[place] = self._frame
            if layer.has_terms and not self._meets_terms(layer, fields):
                continue
            if layer.animate and place in self._armed:
                self._animate(layer, layer.animate, milliseconds(self._frame - self._armed[place]))
            if layer.parallax:
                if layout.vertical:
                    self._y += (twice_off_centre * layer.parallax + 1000) // 2000
                else:
                    self._x += (twice_off_centre * layer.parallax + 1000) // 2000
            if layer.effect and not self._apply(layer.effect, place & 0xFFFF):
                continue
            if layer.art:
                self._art(layer, paper)
            elif paper:
                self._picture.fill(paper)
            paper = 0
            if layer.text:
                self._text(layer, fields)
        if paper:
            self._picture.fill(paper)

    def _is_box_out_of_view(self, fields: "Table", x: int, y: int) -> bool:
        """A short cut for the captions of a long panel."""
        width, height = fields.get("w"), fields["h"]
        if not (width and height):
            return False
        if self._picture.touches(x + (fields.get("x") or 0), y + (fields.get("y") or 0), width, height):
            return False
        for name in ("animate", "parallax", "effect", "image", "images"):  # noqa: SIM110 (`any` would allocate)
            if name in fields:
                return False
        return True

    def _new_layer(self, place: int) -> Layer:
        if len(self._layers) == _LAYERS_KEPT:
            return self._spare_layer
        layer = self._layers[place] = Layer()
        return layer

    def _meets_terms(self, layer: Layer, fields: "Table") -> bool:
        condition = fields.get("renderCondition")
        if layer.is_hidden or (condition and panels.vars.get(condition["var"]) != condition.get("equals")):
            return False
        return self.reached(fields) or bool(fields.get("images"))

    def _animate(self, layer: Layer, animate: "Table", elapsed: int) -> None:
        if animate.get("delay"):
            elapsed -= int(animate["delay"])
        duration, eased = animate["duration"], ONE
        if elapsed < duration:
            eased = ease(animate.get("ease") or "cubicOut", elapsed, int(duration))
            self._picture.lasts_until = 0
        x, y = animate.get("x"), animate.get("y")
        if x is not None:
            self._x += between(0, round(x) - layer.x, eased)
        if y is not None:
            self._y += between(0, round(y) - layer.y, eased)

    def _apply(self, effect: "Table", number: int) -> bool:
        """Says whether the layer shows."""
        if effect["type"] == "shake":
            self._shake(effect, 2 + 2 * number)
            return True
        return not self._shown or self._blink(effect)

    def _blink(self, effect: "Table") -> bool:
        on = int(field(effect, "onMs", 400))
        period, now = max(1, on + int(field(effect, "offMs", 300))), milliseconds(self._frame)
        phase = now % period
        change = frame_at(now - phase + (on if phase < on else period))
        self._picture.lasts_until = min(self._picture.lasts_until, change)
        return phase < on

    def _art(self, layer: Layer, paper: int) -> None:
        """`paper` is the index to fill the panel with first, or 0 if that has been done."""
        picture = self._picture
        name, frames, key = layer.art
        if frames:
            done, whole = self._progress()
            number = max(0, -(-done * len(frames) // whole) - 1)
            name = frames[number]
            number += -1 if self._soon_x + self._soon_y < 0 else 1
            following = self._image(frames[number], key) if 0 <= number < len(frames) else None
            if following is not None:
                following.draw(picture, self._x, self._y, 0, 0, False)
        image = self._image(name, key) if name else None
        if not (paper and image is not None and image.tiles and self._use_tiles(image.tiles, paper)):
            if paper:
                picture.fill(paper)
            if image is not None:
                image.draw(picture, self._x, self._y, self._soon_x, self._soon_y, self._shown)
        if image is not None and image.palette and image.palette != picture.palette:
            if picture.palette and self._shown:
                self._screen.report(
                    f"{name} has wrong colours beside another sequence's art; see docs/panels.md"
                )
            picture.palette = picture.palette or image.palette

    def _image(self, name: str, key: int) -> "art.Art | None":
        images = self._images.get(key)
        if images is None or name not in images:
            if images is None or len(images) > _IMAGES_KEPT:
                images = self._images[key] = {}
            path = sources.resolve(self._options, "image", name)
            images[name] = art.find(path, key, self.number)
            if not images[name]:
                images[name] = art.find(path, 0, 0)
                fault = "was not packed with this transparentColor" if images[name] else "is missing"
                self._screen.report(f"the image {path} {fault}")
        return images[name]

    def _use_tiles(self, tiles: "tuple[int, ...]", paper: int) -> bool:
        """Let the video chip draw a back layer, if it has a camera for these lines."""
        picture = self._picture
        if not Settings.useHwScroll or picture.top >= picture.bottom:
            return False
        background, world_x, world_y, width, height = tiles
        camera_x, camera_y = world_x - self._x, world_y - self._y
        if self._splits and (camera_x != self._camera_x or camera_y != self._camera_y):
            if not self.layout.vertical or self._splits == _MOST_SPLITS:
                return False
        if picture.background not in (0, background) or self.sequence["panels"][self._index].get("effect"):
            return False
        self._splits += 1
        self._camera_x, self._camera_y = camera_x, camera_y
        picture.background = background
        picture.split(picture.top, camera_x, camera_y)
        picture.surround(self._x, self._y, width, height, paper)
        return True

    def _text(self, layer: Layer, fields: "Table") -> None:
        screen, picture = self._screen, self._picture
        font, colour, align, padding, width, height = layer.text
        font = screen.font(font or (self._comic.get("font") if width else None))
        label = screen.label(
            fields, fields["text"], font, width, Settings.textColor if colour is None else colour
        )
        if not self._shown:  # it is wrapped now, in an idle frame
            return
        if not width:
            height = label.height
        elif label.height > height and label.height > font.height:
            screen.report(
                f"{self.path(self._index)}: its text needs an h of {label.height + 2 * padding}, and is cut"
            )
        paper = fields.get("bg")  # not kept in the Layer, to which False and black would be no change
        if paper is not None and paper is not False:
            picture.rectangle(
                self._x, self._y, label.width + 2 * padding, height + 2 * padding, screen.inks.index(paper)
            )
        label.draw(picture, self._x + padding, self._y + padding, align, height)
