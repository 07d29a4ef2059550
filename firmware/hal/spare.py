"""2 KiB of RAM outside the main banks: the half of the USB controller's that a serial port leaves unused.

USB wipes it once, between `_boot` and `main`.
"""

SPARE_RAM = 0x50100800
