"""What host/tests and tests have in common."""

import os

import pytest
from hypothesis import settings

from twinbeam.errors import ToolMissing

pytest_plugins = ["twinbeam.pytest_plugin"]

# The same examples in every run, and no failure because the machine is busy.
settings.register_profile("twinbeam", derandomize=True, deadline=None, suppress_health_check=["too_slow"])
settings.load_profile("twinbeam")


def pytest_addoption(parser):
    parser.addoption("--port", help="run tests/ on the game board at this serial port; it replaces the game")


def _skip_without_tool():
    """A missing toolchain skips the test. CI installs them all, so there it stays a failure."""
    try:
        return (yield)
    except ToolMissing as missing:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(missing))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from _skip_without_tool())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from _skip_without_tool())
