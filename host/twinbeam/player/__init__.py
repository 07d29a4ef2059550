"""Plays a console, simulated or emulated, in a window or without one."""
