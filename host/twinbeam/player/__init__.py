"""Plays a console, simulated or emulated, in a window or without one."""

import os

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # Standard output is the game's alone.
