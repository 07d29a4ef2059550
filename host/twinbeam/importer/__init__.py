"""Turns artists' files into bundle files: docs/importing.md describes it.

A reader in `sources` makes true-colour `Art` of a file; `install` or `variants` puts that into a `Project`.
"""

from collections.abc import Iterator
from pathlib import Path

from twinbeam.common import flash_map, limits
from twinbeam.errors import BundleError
from twinbeam.importer.art import Art
from twinbeam.importer.changes import changing
from twinbeam.importer.indexes import share
from twinbeam.importer.install import add_art, remove_art
from twinbeam.importer.options import Options
from twinbeam.importer.project import Project
from twinbeam.importer.sources import read_source
from twinbeam.importer.variants import add_palette, add_recoloured
from twinbeam.packer.files import game_files
from twinbeam.packer.image import pack_game


class _PastThePool(BundleError):
    def __init__(self, art: Art, names: list[str]) -> None:
        problem = f"{', '.join(names[:3])} could never be drawn, being larger than the pool"
        super().__init__(f"{art.source.name}: {problem} of {limits.POOL_BYTES:,} bytes; make it smaller")
        self.names = names


def import_source(source: Path, game: Path, options: Options | None = None) -> list[str]:
    """Returns the report's lines. Raises BundleError, and then leaves the game as it was."""
    options = options or Options()
    try:
        art = read_source(source, game, options)
        try:
            return _import(art, game, options)
        except _PastThePool as error:  # Only packing tells how much of the pool a sprite takes.
            _do_without(art, error)
        return _import(art, game, options)
    except OSError as error:
        raise BundleError(f"{error.filename or game}: {error.strerror}") from None


def _import(art: Art, game: Path, options: Options) -> list[str]:
    with changing(game) as changes:
        project = Project(changes, options)
        if options.share:
            share(project, options.share)
        if options.remove:
            remove_art(project, art)
        elif art.palette is not None:
            add_palette(project, art)
        elif options.variant:
            add_recoloured(project, art, options.variant)
        else:
            add_art(project, art)
        project.finish(art)
        return [*project.report, *_try_out(project, art)]


def _do_without(art: Art, error: _PastThePool) -> None:
    """A lone picture becomes a background. Among other art, such a sprite is left out."""
    if art.source.is_file() and list(art.sprites) == [art.name]:
        art.become_background(art.sprites[art.name], asked=False)
        return
    animated = {frame for animation in art.animations.values() for frame in animation["frames"]}
    if len(error.names) == len(art.sprites) or animated.intersection(error.names):
        raise error
    for name in error.names:
        del art.sprites[name]
        art.note(f"left out: {name}, which is larger than the pool; import it alone, as a background")


def _try_out(project: Project, art: Art) -> Iterator[str]:
    """Packs the game as it now stands, which refuses what is past a limit, and says what else to know."""
    game, group, flash_bytes = project.folder, project.options.group, project.options.flash << 20
    try:
        image = pack_game(game, b"", flash_bytes)
    except BundleError as error:
        raise BundleError(f"{art.source.name} does not fit into the game: {error}") from None
    if not project.options.variant:
        sizes = {name: len(image.bundle.bitmaps[f"{group}/{name}"].data) for name in art.sprites}
        if names := [name for name, size in sizes.items() if size > limits.POOL_BYTES]:
            raise _PastThePool(art, names)
    end = image.end + sum((game / name).stat().st_size for name in game_files(game) if name.suffix != ".py")
    if end > flash_bytes:
        yield f"with its data the game takes {end - flash_map.GAME:,} bytes of flash, too many: see --no-ids"
    first = min(project.palettes, default=group)
    if project.first_palette not in (None, first):
        before = project.first_palette
        yield f'the game now starts in the palette "{first}": its other art needs gfx.palette("{before}")'
    elif first != group and art.is_coloured:
        yield f'the game starts in the palette "{first}"; gfx.palette("{group}") shows this art'
    if art.background is not None and not project.options.variant and project.first_background:
        name = f"{group}-{art.name}"
        if name < project.first_background:
            yield f'the game now starts on this background, no longer on "{project.first_background}"'
        elif name > project.first_background:
            yield f'gfx.background("{name}") shows it'


__all__ = ["Options", "import_source"]
