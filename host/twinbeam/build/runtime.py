"""MicroPython compiled for the board definition, once, as objects that both images link."""

import json
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from twinbeam.build import upstream
from twinbeam.build.tools import GCC, BuildError, digest, files_in, prune, run, touch
from twinbeam.paths import FIRMWARE

BOARDS = FIRMWARE / "boards"

# What a board definition cannot say: (file of the rp2 port, pattern, replacement).
_EDITS = (
    # Without TLS, the build needs no mbedtls.
    ("CMakeLists.txt", r"^.*(MICROPY_SSL_MBEDTLS|micropy_lib_mbedtls|mbedtls_port\.c).*\n", ""),
    # Modules are frozen when an image is linked, and with our own linker script.
    ("CMakeLists.txt", r"^.*(boards/manifest\.py|pico_set_linker_script|pico_add_extra_outputs).*\n", ""),
    ("CMakeLists.txt", r"^ +(-Werror|-g +#.*)\n", ""),
    # The firmware drives PIO and DMA by their registers, so their interrupts must stay unclaimed.
    ("CMakeLists.txt", r"^.*\b(rp2_pio|rp2_dma|machine_i2c|machine_spi|machine_uart|fatfs_port)\.c\n", ""),
    ("main.c", r"^ +(rp2_pio|rp2_dma|machine_i2s|machine_uart)_\w+\(\);\n", ""),
    ("modrp2.c", r"^.*MP_QSTR_(PIO|StateMachine|DMA)\).*\n", ""),
    # What is left of `rp2` needs no wrapper in Python.
    ("modrp2.c", r"MP_QSTR__rp2", "MP_QSTR_rp2"),
    # The port would raise the flash clock to 126 MHz at every write and change of frequency.
    ("rp2_flash.c", r"int divisor = .*;", "int divisor = PICO_FLASH_SPI_CLKDIV;"),
    # A function with a larger frame searches the heap at every call: 40,000 cycles if the heap is full.
    ("../../py/objfun.c", r"(define VM_MAX_STATE_ON_STACK .*) 11\)", r"\1 24)"),
    # The processor cannot divide, and a name that is not in a dict, such as a built-in's, visits every slot.
    ("../../py/map.c", r"pos = \(pos \+ 1\) % map->alloc;", "pos = pos + 1 == map->alloc ? 0 : pos + 1;"),
    ("../../py/map.c", r"(MAP_CACHE_ENTRY\(index\)) % (\(map\)->alloc)", r"\1 < \2 ? \1 : 0"),
    # Names are 8 apart, so half of the look-up cache would go unused.
    ("../../py/map.c", r"(\(uintptr_t\)\(index\)\)) >> 2", r"\1 >> 3"),
)


@dataclass(frozen=True)
class Runtime:
    tree: Path  # MicroPython's sources and tools
    build: Path  # where the compiler has to run, since the arguments hold relative paths
    compile_arguments: list[str]
    link_arguments: list[str]  # with the objects


def inputs() -> dict[str, Path]:
    """The project's files that decide how MicroPython is compiled."""
    return files_in(BOARDS, "mpconfigboard.*") | files_in(BOARDS, "*.h") | {"runtime.py": Path(__file__)}


def compiled(cache: Path) -> Runtime:
    """The runtime, compiled now if need be. The caller holds the cache's lock."""
    folder = cache / "runtimes" / digest(inputs(), [upstream.identity(), run(GCC, "--version"), str(cache)])
    tree, build, finished = folder / "micropython", folder / "build", folder / "arguments.json"
    if not finished.exists():
        print("Compiling MicroPython; later builds reuse it.", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        board = folder / "twinbeam"
        shutil.copytree(BOARDS, board)
        upstream.copy_to(tree, cache)
        _edit_port(tree / "ports/rp2", board)
        shutil.copy(board / "framebuf_font.h", tree / "extmod/font_petme128_8x8.h")
        run(
            *("cmake", "-G", "Ninja", "-S", tree / "ports/rp2", "-B", build),
            *("-DMICROPY_BOARD=TWINBEAM", f"-DMICROPY_BOARD_DIR={board}"),
            f"-DPICO_SDK_PATH_OVERRIDE={tree / 'lib/pico-sdk'}",
        )
        compile_arguments, link_arguments = _arguments(build)
        run("ninja", *(word for word in link_arguments if word.endswith((".o", ".obj"))), cwd=build)
        (folder / "unfinished.json").write_text(json.dumps([compile_arguments, link_arguments]))
        (folder / "unfinished.json").rename(finished)
    touch(folder)
    prune(folder.parent, keep=2)
    return Runtime(tree, build, *json.loads(finished.read_text()))


def _edit_port(port: Path, board: Path) -> None:
    for name, pattern, replacement in _EDITS:
        text, count = re.subn(pattern, replacement, (port / name).read_text(), flags=re.MULTILINE)
        if not count:
            raise BuildError(f"ports/rp2/{name} differs from MicroPython {upstream.VERSION}'s: no {pattern}")
        (port / name).write_text(text)
    # The port makes most of its settings unconditionally; the board's must win.
    settings = "|".join(re.findall(r"^#define (\w+)", (board / "mpconfigboard.h").read_text(), re.MULTILINE))
    config = port / "mpconfigport.h"
    config.write_text(re.sub(rf"^#define ({settings}) .*\n", "", config.read_text(), flags=re.MULTILINE))


def _arguments(build: Path) -> tuple[list[str], list[str]]:
    """How CMake would compile image.c and link, less all that each image brings for itself."""
    steps = json.loads(run("ninja", "-t", "compdb", cwd=build))
    commands = {Path(step["output"]).name.removesuffix(".obj").removesuffix(".o"): step for step in steps}

    words = shlex.split(commands["image.c"]["command"])
    compile_arguments = words[1 : words.index("-MD")]

    words = shlex.split(commands["firmware.elf"]["command"].split(" && ")[1])
    del words[words.index("-o") : words.index("-o") + 2]
    # Without the SDK's C++ allocator, the toolchain needs no libstdc++.
    unwanted = re.compile(r"/image\.c\.o|\.cpp\.o|--script=|-Map=")
    return compile_arguments, [word for word in words[1:] if not unwanted.search(word)]
