"""How a simulated chip's wires look to it: one frame's worth of each, in its memory's port."""

from common import link

PORT = 0x30000000

# The slots from the latch on. A first byte of 0 means no packet, and DAMAGED one that failed its CRC.
PACKETS = 0
SLOT_BYTES = 704
DAMAGED = 0xFF
STATUS = PACKETS + link.SLOTS * SLOT_BYTES  # a byte count, then the status
STATUS_BYTES = 64
PICTURE = STATUS + STATUS_BYTES
