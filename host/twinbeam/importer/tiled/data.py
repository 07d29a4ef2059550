"""What a map holds beside its picture, as files that a game can read a little at a time."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from twinbeam.importer.art import Art, clean_name, numbered
from twinbeam.importer.options import Options
from twinbeam.importer.tiled.document import Node, colour, properties
from twinbeam.importer.tiled.objects import class_of, describe, objects_of
from twinbeam.importer.tiled.world import TILE_ID, Layer, World

_KINDS = {"tilelayer": "tiles", "objectgroup": "objects", "imagelayer": "image"}


def _add_lines(art: Art, path: str, items: Iterable[Node]) -> None:
    # MicroPython's json reads UTF-8, but not the escapes of characters past U+FFFF.
    text = "".join(json.dumps(item, ensure_ascii=False, separators=(",", ":")) + "\n" for item in items)
    art.files[path] = partial(Path.write_bytes, data=text.encode())


def _add_ids(world: World, layer: Layer, path: str, art: Art) -> Node:
    assert layer.cells is not None
    ids = (layer.cells & TILE_ID).astype("<u4")
    size = max((int(ids.max()).bit_length() + 7) // 8, 1)
    data = ids.view(np.uint8).reshape(-1, 4)[:, :size].tobytes()
    art.files[path] = partial(Path.write_bytes, data=data)
    x, y = world.corner(layer)
    return {"file": path, "bytes": size, "x": x, "y": y}


def _tiles(world: World, art: Art) -> Iterator[Node]:
    for first, tileset in world.tilesets.items():
        for tile, details in sorted(tileset.tiles.items()):
            shapes = [describe(node) for node in details.get("objectgroup", {}).get("objects", [])]
            frames = [[first + int(f["tileid"]), int(f["duration"])] for f in details.get("animation", [])]
            found: Node = {"type": class_of(details), "properties": properties(details)}
            found |= {"shapes": shapes, "animation": frames}
            if shapes:
                art.note("the tiles' collision shapes are data only; --solid LAYER makes whole cells solid")
            if any(found.values()):
                yield {"gid": first + tile} | found


def add_data(world: World, folder: str, options: Options, art: Art) -> None:
    layers: dict[str, Node] = {}
    file_names: set[str] = set()
    for layer in world.layers:
        entry = {"kind": _KINDS[layer.node["type"]], "visible": layer.visible, "properties": layer.properties}
        entry["type"] = layer.node.get("class", "")
        if layer.cells is not None and not options.no_ids:
            file_names.add(name := numbered(clean_name(layer.name), file_names))
            entry |= _add_ids(world, layer, f"{folder}/{name}.ids", art)
        layers[numbered(layer.name, layers)] = entry

    backdrop = world.document.get("backgroundcolor")
    if backdrop := backdrop and colour(backdrop)[:3]:
        art.note(f"the map's background colour is not drawn; gfx.backdrop{backdrop} shows it in the holes")
    tilesets = [
        {"name": tileset.name, "first": first, "properties": properties(tileset.node)}
        for first, tileset in world.tilesets.items()
    ]
    summary = {
        **{"width": world.width, "height": world.height, "columns": world.columns, "rows": world.rows},
        **{"tile_width": world.tile_width, "tile_height": world.tile_height, "backdrop": backdrop},
        **{"type": world.document.get("class", ""), "properties": properties(world.document)},
        **{"layers": layers, "tilesets": tilesets},
    }
    objects = [found for layer in world.layers for found in objects_of(world, layer)]
    _add_lines(art, f"{folder}/map.json", [summary])
    _add_lines(art, f"{folder}/objects.jsonl", objects)
    _add_lines(art, f"{folder}/tiles.jsonl", _tiles(world, art))
    art.note(
        f"{folder}/ holds the map's properties, its layers and {len(objects)} objects, which are not drawn"
    )
