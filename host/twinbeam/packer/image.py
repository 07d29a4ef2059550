"""A whole game, ready for flash."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from twinbeam.bundle import read_bundle
from twinbeam.bundle.model import Bundle
from twinbeam.bundle.palette import default_palette
from twinbeam.comics import uses_panels
from twinbeam.common import flash_map, game_image
from twinbeam.errors import BundleError
from twinbeam.packer.bundle import PackedBundle, pack_bundle, record_bytes


@dataclass(frozen=True)
class GameImage:
    bundle: PackedBundle
    code: bytes
    name: str = ""

    @property
    def code_offset(self) -> int:
        """On a sector of its own, so that new code leaves the bundle alone."""
        return flash_map.GAME + -(-len(self.bundle.data) // flash_map.SECTOR) * flash_map.SECTOR

    @property
    def end(self) -> int:
        return self.code_offset + len(self.code)

    def check_fit(self, flash_bytes: int, video_flash_bytes: int | None = None) -> None:
        """A video chip with as much flash as the game chip always has room."""
        if self.end > flash_bytes:
            raise BundleError(
                f"the game takes {self.end - flash_map.GAME} bytes of flash "
                f"({len(self.bundle.data)} of them art); "
                f"a board with {flash_bytes >> 20} MB has room for {flash_bytes - flash_map.GAME}"
            )
        if video_flash_bytes and flash_map.VIDEO_ART + len(self.bundle.video_art) > video_flash_bytes:
            raise BundleError(
                f"the backgrounds take {len(self.bundle.video_art)} bytes; a video board with "
                f"{video_flash_bytes >> 20} MB has room for {video_flash_bytes - flash_map.VIDEO_ART}"
            )

    def game_flash(self) -> dict[int, bytes]:
        """The game chip's parts by flash offset, in the order in which to write them."""
        name = zlib.crc32(self.name.encode(errors="replace"))
        header = record_bytes(
            game_image.GameHeader,
            magic=game_image.GAME_MAGIC,
            format=game_image.GAME_FORMAT,
            bundle_bytes=len(self.bundle.data),
            code=self.code_offset,
            code_bytes=len(self.code),
            name=name,
            checksum=zlib.crc32(self.code, zlib.crc32(self.bundle.data)) ^ name,
            reads_sprite0=b"sprite0" in self.code,
        )
        return {
            flash_map.GAME: self.bundle.data,
            self.code_offset: self.code,
            flash_map.GAME_HEADER: bytes(header),
        }

    def video_flash(self) -> dict[int, bytes]:
        """What `gfx.bundle()` leaves in the video chip's flash."""
        stamp = self.bundle.video_stamp.to_bytes(4, "little")
        return {flash_map.VIDEO_ART: self.bundle.video_art, flash_map.VIDEO_STAMP: stamp}


def read_art(game: Path, flash_bytes: int) -> Bundle:
    """The game's bundle files and, if it imports `panels`, the images of its comics."""
    art = read_bundle(game)
    if not uses_panels(game):
        return art
    from twinbeam.comics.pack import add_comics  # which plays the game, and so needs this module

    return add_comics(game, art, flash_bytes)


def pack_game(game: Path, code: bytes, flash_bytes: int = flash_map.PICO_FLASH_BYTES) -> GameImage:
    """Raises BundleError if the art is broken or the game does not fit."""
    image = GameImage(pack_bundle(read_art(game, flash_bytes)), code, game.resolve().name)
    try:
        image.check_fit(flash_bytes)
    except BundleError as error:
        raise BundleError(f"{game}: {error}") from None
    return image


def pack_or_refusal(game: Path, code: bytes, flash_bytes: int = flash_map.PICO_FLASH_BYTES) -> GameImage:
    """Like pack_game, but leaves it to `gfx.bundle()` to tell the game what is wrong."""
    try:
        return pack_game(game, code, flash_bytes)
    except BundleError as error:
        refused = pack_bundle(Bundle([default_palette()], [], []), refusal=str(error))
        image = GameImage(refused, code, game.resolve().name)
        if image.end > flash_bytes:  # Not even the code and data files fit.
            raise
        return image
