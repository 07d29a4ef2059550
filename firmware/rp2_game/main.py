"""Runs after boot.py: plays the game in flash, or shows the test card."""

from rp2_game.launcher import launch

launch()
