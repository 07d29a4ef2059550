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


def import_source(source: Path, game: Path, options: Options | None = None) -> list[str]:
    """Returns the report's lines. Raises BundleError, and then leaves the game as it was."""
    options = options or Options()
    try:
        art = read_source(source, game, options)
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
    except OSError as error:
        raise BundleError(f"{error.filename or game}: {error.strerror}") from None


def _try_out(project: Project, art: Art) -> Iterator[str]:
    """Packs the game as it now stands, which refuses what is past a limit, and says what else to know."""
    game, group, flash_bytes = project.folder, project.options.group, project.options.flash << 20
    try:
        image = pack_game(game, b"", flash_bytes)
    except BundleError as error:
        raise BundleError(f"{art.source.name} does not fit into the game: {error}") from None
    for name in art.sprites.keys() if not project.options.variant else ():
        if len(image.bundle.bitmaps[f"{group}/{name}"].data) > limits.POOL_BYTES:
            yield f"{group}/{name} is too large to draw as a sprite: cut it with --grid, or pass --background"
    end = image.end + sum((game / name).stat().st_size for name in game_files(game) if name.suffix != ".py")
    if end > flash_bytes:
        yield f"with its data the game takes {end - flash_map.GAME:,} bytes of flash, too many: see --no-ids"
    if len(groups := sorted(name for name in project.palettes if "." not in name)) > 1 and art.is_coloured:
        yield f'the game starts in the palette "{groups[0]}"; gfx.palette("{group}") shows this art'


__all__ = ["Options", "import_source"]
