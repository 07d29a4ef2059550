"""Runs, out of turn, the expressions of a game that build or start a comic, with the statements they need."""

import ast
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_BINDERS = (
    ast.Assign | ast.AnnAssign | ast.With | ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
)


class _Unknown(int):
    """For what only play can tell, such as a parameter: 1, like all its attributes and items."""

    def __getattr__(self, name: str) -> "_Unknown":
        return self

    def __getitem__(self, key: object) -> "_Unknown":
        return self

    __iter__ = None


@dataclass(frozen=True)
class Site:
    expression: ast.expr
    before: list[ast.stmt]  # what the blocks around it do first
    local_names: set[str]

    @property
    def is_literal(self) -> bool:
        return _is_comic(self.expression)

    def run(self, names: dict[str, Any], given: dict[str, object]) -> tuple[object, dict[str, object]]:
        """Its value among a module's globals, or None, and the variables that it read. `given` are pinned."""
        kept = dict(names)
        for name in self.local_names:
            names.pop(name, None)
        names.update(given)
        read: set[str] = set()
        value = None
        try:
            with contextlib.suppress(Exception, SystemExit):  # the game's own, from a wrong guess
                value = self._evaluate(ast.Expression(self.expression), names, read)
            return value, {name: names[name] for name in sorted(read) if name in names}
        finally:
            names.clear()
            names.update(kept)

    def _evaluate(self, tree: ast.Expression | ast.Module, names: dict[str, Any], read: set[str]) -> object:
        read |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        code = compile(tree, "<comic>", "eval" if isinstance(tree, ast.Expression) else "exec")
        while True:
            try:
                return eval(code, names)
            except NameError as error:
                if not error.name or error.name in names:
                    raise
                names[error.name] = _Unknown(1)
                with contextlib.suppress(Exception, SystemExit):
                    self._evaluate(ast.Module(self._making(error.name), []), names, read)

    def _making(self, name: str) -> list[ast.stmt]:
        """The last statement that sets a name, and those that then add to its value."""
        found: list[ast.stmt] = []
        for statement in self.before:
            if isinstance(statement, _BINDERS) and name in _bound_in(statement):
                found = [statement]
            elif (
                found and not isinstance(statement, ast.While | ast.FunctionDef) and _alters(statement, name)
            ):
                found.append(statement)
        return found


def _bound_in(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias(name, other):
            yield other or name.partition(".")[0]
        case ast.comprehension() | ast.Lambda():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bound_in(child)


def _alters(statement: ast.stmt, name: str) -> bool:
    for node in ast.walk(statement):
        match node:
            case (
                ast.Attribute(ast.Name(found), "append" | "extend" | "insert" | "update")
                | ast.Subscript(ast.Name(found), _, ast.Store())
                | ast.AugAssign(ast.Name(found))
            ) if found == name:
                return True
    return False


def _is_comic(node: ast.AST) -> bool:
    match node:
        case ast.Dict(keys):
            return any(isinstance(key, ast.Constant) and key.value == "sequences" for key in keys)
        case ast.Call(ast.Name("dict"), _, keywords):
            return any(keyword.arg == "sequences" for keyword in keywords)
    return False


def _starts_comic(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name("panels"), "start" | "new")):
            return True
    return False


def _sites_in(node: ast.AST, before: list[ast.stmt], local_names: set[str]) -> Iterator[Site]:
    if isinstance(node, ast.expr) and (_is_comic(node) or _starts_comic(node)):
        yield Site(node, before, local_names)
    if isinstance(node, ast.FunctionDef):
        shared = {name for inner in ast.walk(node) if isinstance(inner, ast.Global) for name in inner.names}
        own = {name for part in (node.args, *node.body) for name in _bound_in(part)} - shared
        # The function may be called after all of its module, but its own names hide the module's.
        before = [statement for statement in before if own.isdisjoint(_bound_in(statement))]
        local_names = local_names | own
    for _, value in ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        for index, child in enumerate(children):
            if isinstance(child, ast.FunctionDef | ast.ClassDef):
                yield from _sites_in(child, before + children, local_names)
            elif isinstance(child, ast.stmt):
                yield from _sites_in(child, before + children[:index], local_names)
            elif isinstance(child, ast.AST):
                yield from _sites_in(child, before, local_names)


def sites(module: ast.Module) -> list[Site]:
    return list(_sites_in(module, [], set()))
