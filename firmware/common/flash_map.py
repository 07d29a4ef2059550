"""What lies where in each chip's NOR flash, as offsets."""

FLASH = 0x10000000  # where the flash appears in the address space
SECTOR = 4096
PICO_FLASH_BYTES = 2 * 1024 * 1024
LARGEST_FLASH_BYTES = 16 * 1024 * 1024

FIRMWARE_END = 512 * 1024

# The game chip. Saves come first, so that they are in the same place on every size of flash.
SAVES = FIRMWARE_END
SAVES_BYTES = 96 * 1024
GAME_HEADER = SAVES + SAVES_BYTES
GAME = GAME_HEADER + SECTOR

# The video chip: the stamp says which bundle's tilesets and maps follow, and is written last.
VIDEO_STAMP = FIRMWARE_END
VIDEO_ART = VIDEO_STAMP + SECTOR
