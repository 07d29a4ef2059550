"""The two firmware images, built on demand and cached by content."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from twinbeam import chips
from twinbeam.build import pio, runtime, upstream
from twinbeam.build.link import link_image
from twinbeam.build.tools import BuildError, digest, files_in, prune, require_toolchain, touch
from twinbeam.paths import FIRMWARE, PIO, cache_dir

__all__ = ["BuildError", "Image", "images"]

_PACKAGE = Path(__file__).resolve().parent.parent
_SHIPPED = _PACKAGE / "data" / "images"


@dataclass(frozen=True)
class Image:
    uf2: Path
    elf: Path


def images() -> dict[str, Image]:
    """Each chip's image, by role. The files never change, and stay for at least an hour."""
    # In a checkout, shipped images would be stale after the first edit.
    folder = _SHIPPED if _SHIPPED.is_dir() and FIRMWARE.is_relative_to(_PACKAGE) else _cached()
    return {role: Image(folder / f"{role}.uf2", folder / f"{role}.elf") for role in chips.ROLES}


def _source_hash() -> str:
    """Of all that the project puts into the images."""
    files = files_in(PIO, "*.pio") | files_in(runtime.BOARDS, "*") | {"kernel.py": FIRMWARE / "kernel.py"}
    files |= files_in(_PACKAGE, "build/*.py") | files_in(_PACKAGE, "compiler/**/*.py")
    for role in chips.ROLES:
        files |= {f"{role}:{name}": path for name, path in chips.board_sources(role).items()}
    # The modules' order decides where their regions lie.
    return digest(files, [*(name for role in chips.ROLES for name in chips.board_sources(role))])


def _cached() -> Path:
    cache = cache_dir().resolve() / "firmware"
    tools = digest({}, [upstream.identity(), *map(version, ("twinbeam", "llvmlite", "mpy-cross"))])
    while True:
        sources = _source_hash()
        result = cache / "images" / f"{sources}-{tools}"
        if touch(result):
            return result
        require_toolchain()
        result.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"):
            if not result.exists():
                built = _build(cache, build_number=int(sources, 16) % 2**30)
                # A file saved during the build would leave images that belie their name.
                if _source_hash() == sources:
                    built.rename(result)
            prune(result.parent, keep=8)


def _build(cache: Path, build_number: int) -> Path:
    from twinbeam.compiler import stage  # LLVM takes longer to load than a cached image to find

    programs = pio.module_text(PIO)
    micropython = runtime.compiled(cache)
    work = cache / "work"  # kept until the next build, for a look at what was frozen
    shutil.rmtree(work, ignore_errors=True)
    out = work / "images"
    out.mkdir(parents=True)
    with ThreadPoolExecutor() as pool:  # one chip links while the next one's kernels compile
        links = []
        for role in chips.ROLES:
            staged = stage(chips.board_sources(role), work / role)
            modules = work / role / "modules"
            (modules / "pio_programs.py").write_text(programs)
            (modules / "build_info.py").write_text(
                f"VERSION = {version('twinbeam')!r}\nBUILD = {build_number}\nRAM_BYTES = {staged.ram_bytes}\n"
            )
            links.append(pool.submit(link_image, micropython, role, work / role, staged.ram_bytes, out))
        for linked in links:
            linked.result()
    return out
