"""The board has these 2 KiB in its USB controller."""

from kernel import I32, Array, Record, address, array, region


class Spare(Record):
    words: Array[I32] = array(512)


SPARE = region(Spare)
SPARE_RAM = address(SPARE)
