"""One chip's modules on a PC."""

import __future__

import builtins as python_builtins
import functools
import importlib.util
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Literal

from .host import HostBuilder
from .language import Kernel, Language, Region
from .memory import Memory
from .statements import lower

# Staging removes imports of these, so on the host too their names are good for annotations alone.
TYPING_MODULES = ("typing", "circuitpython_typing", "collections.abc", "__future__")


class _OnlyForAnnotations:
    def __getattr__(self, name: str) -> None:
        return None


def imports_kernel(source: bytes) -> bool:
    return re.search(rb"(?m)^(from kernel import|import kernel\b)", source) is not None


@functools.lru_cache(maxsize=512)
def _code(source: bytes, path: Path) -> CodeType:
    # MicroPython never evaluates annotations.
    code: CodeType = compile(source, path, "exec", __future__.annotations.compiler_flag, dont_inherit=True)
    return code


class ModuleTable:
    """Modules by dotted name, with an `__import__` of their own, over one chip's memory."""

    def __init__(
        self,
        sources: Mapping[str, Path],
        memory: Memory,
        mode: Literal["jit", "python"] = "jit",
        fallback: Callable[[str], Any] | None = None,
        builtins: Mapping[str, object] | None = None,
    ) -> None:
        self.sources = sources
        self.memory = memory
        self.mode = mode
        self.modules: dict[str, ModuleType] = {}
        self.language = Language(memory, self.modules)
        self.builtins = {**vars(python_builtins), **(builtins or {}), "__import__": self._import}
        self._fallback = fallback
        self._packages = {name[: dot.start()] for name in sources for dot in re.finditer(r"\.", name)}
        self._executed: list[bytes] = []
        self._bound = False

    @property
    def regions(self) -> list[Region]:
        return self.language.memory_map()

    def load(self, name: str) -> Any:
        """Import a module. Until `load_kernels`, its kernels run as plain Python."""
        if name == "kernel":
            return self.language.module
        if name in self.modules:
            return self.modules[name]
        if name not in self.sources and name not in self._packages:
            if self._fallback is None:
                raise ModuleNotFoundError(f"no module named {name!r}", name=name)
            return self._fallback(name)
        parent, _, child = name.rpartition(".")
        package = self.load(parent) if parent else None
        if name not in self.modules:  # unless its package imported it
            self._execute(name)
        if package:
            setattr(package, child, self.modules[name])
        return self.modules[name]

    def declare_kernels(self) -> None:
        """Execute every module that imports `kernel`, which fixes the regions' addresses."""
        for name, path in self.sources.items():
            if imports_kernel(path.read_bytes()):
                self.load(name)

    def load_kernels(self) -> None:
        """Declare the kernels, and make them ready to call."""
        if self._bound:
            return
        self.declare_kernels()
        if self.mode == "python":
            for kernel in self.language.kernels:
                if "inline" not in kernel.marks:
                    lower(HostBuilder(kernel, {}))  # only to refuse what the other executions refuse
        else:
            from . import jit

            compiled = jit.built_ins(self.language, self._fingerprint())
            for module in self.modules.values():
                scope = vars(module)
                scope.update({n: compiled.get(v, v) for n, v in scope.items() if isinstance(v, Kernel)})
        self._bound = True

    def _fingerprint(self) -> bytes:
        # Constants count too, since they may come from the fallback's modules.
        constants = [
            (module, name, value)
            for module in self.modules
            for name, value in vars(self.modules[module]).items()
            if isinstance(value, int) and name.isupper()
        ]
        return b"\0".join([repr((list(self.modules), constants, self.regions)).encode(), *self._executed])

    def _execute(self, name: str) -> None:
        module = self.modules[name] = ModuleType(name)
        path = self.sources.get(name)
        is_package = path is None or name in self._packages or path.name == "__init__.py"
        module.__package__ = name if is_package else name.rpartition(".")[0]
        if path is None:
            return
        vars(module).update(__file__=str(path), __builtins__=self.builtins)
        try:
            self._executed.append(source := path.read_bytes())
            exec(_code(source, path), vars(module))
        except BaseException:
            del self.modules[name]
            raise

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        importer = globals or {}
        if level:
            name = importlib.util.resolve_name("." * level + name, importer.get("__package__"))
        if name in TYPING_MODULES and importer.get("__name__") in self.sources:
            return _OnlyForAnnotations()
        module = self.load(name)
        if not fromlist:
            return self.load(name.partition(".")[0])
        for child in fromlist:
            if f"{name}.{child}" in self.sources and not hasattr(module, child):
                setattr(module, child, self.load(f"{name}.{child}"))
        return module
