"""The `game` and `start_game` fixtures: see docs/testing.md.

pytest loads this module in every project beside which Twinbeam is installed, so it imports nothing more
until a test asks for a game.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from twinbeam.testing import PlayedGame


@pytest.fixture
def start_game(request: pytest.FixtureRequest) -> Iterator[Callable[..., "PlayedGame"]]:
    """Starts the Twinbeam game in a folder, given from the test file's own, with no saves."""
    from twinbeam.testing import PlayedGame

    with ExitStack() as games:

        def start(folder: str | Path, **options: Any) -> PlayedGame:
            return games.enter_context(closing(PlayedGame(folder, request.path.parent, **options)))

        yield start


@pytest.fixture
def game(request: pytest.FixtureRequest, start_game: Callable[..., "PlayedGame"]) -> "PlayedGame":
    """The Twinbeam game whose main.py is beside the test file or above it, before its first picture."""
    for folder in request.path.parents:
        if (folder / "main.py").is_file():
            return start_game(folder)
    pytest.fail(f"no main.py beside or above {request.path}: use start_game(folder)", pytrace=False)
