"""Runs at every start and soft reset."""

from hal import chip

chip.start()
