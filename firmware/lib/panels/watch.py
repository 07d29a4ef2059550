"""Notices when callbacks change what a picture was composed from."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from panels.schema import Table

_OF_A_PANEL = ("layers", "effect", "backgroundColor", "borderless", "renderFunction")
_NESTED = ("animate", "effect", "renderCondition", "images")
_MOST_LAYERS = 16  # the copy of each takes about 130 bytes of the heap
_PATIENCE = 8  # pictures after a change, in which more are likely and copies would be wasted


class Watch:
    def __init__(self) -> None:
        self._facts: list[tuple[Table, str, Any]] | None = None  # a dict, a name, and a copy of its value
        self._wait = 0

    def start(self, sequence: "Table", in_view: range | None) -> None:
        """With nothing `in_view` to watch, or too much, it will say that there was a change."""
        self._facts = None
        if self._wait:
            self._wait -= 1
        elif in_view is not None:
            facts, room = [(sequence, "backgroundColor", sequence.get("backgroundColor"))], _MOST_LAYERS
            for index in in_view:
                panel = sequence["panels"][index]
                room -= len(panel.get("layers") or ())
                if room < 0:
                    return
                for name in _OF_A_PANEL:
                    value = panel.get(name)
                    if name == "layers" and value:
                        value = type(value)([_copy(layer, facts) for layer in value])
                    facts.append((panel, name, _shallow(value)))
            self._facts = facts

    def has_seen_change(self) -> bool:
        if self._facts is None:
            return True
        for table, name, value in self._facts:
            if table.get(name) is not value and (name == "bg" or table.get(name) != value):
                self._wait = _PATIENCE
                return True
        return False


def _shallow(value: "Any") -> "Any":
    return value.copy() if isinstance(value, dict) or isinstance(value, list) else value


def _copy(layer: "Table", facts: "list[tuple[Table, str, Any]]") -> "Table":
    twin = layer.copy()
    for name in _NESTED:
        if name in twin:
            twin[name] = _shallow(twin[name])
    if layer.get("bg") == 0:  # False and black are equal, but look different
        facts.append((layer, "bg", layer["bg"]))
    return twin
