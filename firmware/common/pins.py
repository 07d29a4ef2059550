"""The wiring, as GPIO numbers."""

# The video chip. Red has the lowest five colour pins and blue the highest, as on the reference VGA board.
FIRST_COLOUR = 0
HSYNC = 16
VSYNC = 17
STATUS_OUT = 28  # UART0 TX

# The link: each joins the same GPIO of both chips.
FIRST_LINK_DATA = 18  # four of them
LINK_CLOCK = 22
TICK = 26  # from the video chip: changes when a slot begins
FRAME = 27  # from the video chip: high during slot 0

# The game chip.
STATUS_IN = 17  # UART0 RX
FIRST_BUTTON = 2  # eight of them, to ground, in the order of pad's bits
SPEAKER = 14  # PWM
