"""Whether a game fits and compiles for the boards: what `twinbeam check` reports."""

from collections.abc import Callable, Iterable

from twinbeam.check import budgets, code, comics
from twinbeam.check.subject import Finding, Subject, Verdict

# In the order of the report. One that needs a part of the game which is broken finds None there.
CHECKS: list[Callable[[Subject], Iterable[Finding]]] = [
    code.compiles,
    code.imports,
    code.hidden_modules,
    budgets.bundle,
    budgets.flash,
    budgets.counts,
    budgets.tiles,
    budgets.pool,
    comics.panels,
]


def check_game(game: Subject) -> list[Finding]:
    return [finding for check in CHECKS for finding in check(game)]


__all__ = ["CHECKS", "Finding", "Subject", "Verdict", "check_game"]
