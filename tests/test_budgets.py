"""The emulator's cycle counts are exact, so a kernel that grows past its budget fails here."""

from twinbeam.bench import chips
from twinbeam.bench.art import discs
from twinbeam.bench.studio import Studio

# A little above today's counts, for a group with no room for mirror images.
MIRRORED_BY_THE_CORE = {8: 810, 16: 1930, 32: 4650, 128: 29400}
PLAIN = {8: 560, 16: 1010, 32: 2120, 128: 19500}


def test_discs_and_the_sprite_call():
    with Studio(discs(), bus_waits=False) as studio:
        for side in PLAIN:
            assert 30 * side < chips.disc_cycles(studio, f"game/disc{side}", side, 0) <= PLAIN[side]
            assert (
                30 * side
                < chips.disc_cycles(studio, f"large/disc{side}", side, 1)
                <= MIRRORED_BY_THE_CORE[side]
            )
        assert chips.disc_cycles(studio, "game/disc32", 32, 1) <= PLAIN[32]
        assert 271 < chips.sprite_call_cycles(studio)[0] <= 460


def test_the_video_line_and_the_consoles_share_of_core_0():
    with chips.studio_with_bus_waits() as studio:
        assert 0 < chips.console_share(studio) <= 3
        assert 640 * 15 < chips.video_line(studio) <= 12000
