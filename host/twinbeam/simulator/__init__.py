"""The firmware modules on CPython, over a simulated NOR, link and display."""
