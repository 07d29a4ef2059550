"""The chips do what host/tests/test_likeness.py expects of the simulator."""

from idioms import EXPECTED, METHODS_CHECK, write_idioms

from twinbeam.emulator.console import EmulatedConsole


def test_micropythons_idioms_and_gaps(tmp_path, capsys):
    with EmulatedConsole(write_idioms(tmp_path, METHODS_CHECK)) as chips:
        assert [chips.step(), chips.step()] == [True, False]
    assert capsys.readouterr().out == EXPECTED
