"""The bitmap formats, and the row decoder through which all but the sprite kernels read them.

KEYED  width x height indexes, 0 transparent.
SOLID  the same, with no 0 in it.
RUNS   halfwords: one unused, then for each row the halfwords from there to its first run. Equal rows
       are stored once. A row is one or more runs, of pixels or flat:
           the transparent pixels before it, length << 1 | MORE, the pixels
           the transparent pixels before it, MORE, length, their index
       A bitmap that is `twinned` has its mirror image in the second half of its pages.
PAIRS  like RUNS, but the first halfword is the offset in halfwords of a table of pixel pairs, and a run
       of pixels holds one code a pair: its place in the table, or RARE_PAIR and the two indexes.
"""

from kernel import Ptr8, Ptr16, address, inline, kernel, routine

KEYED = 0
SOLID = 1
RUNS = 2
PAIRS = 3

# The bits of a display list entry's `style`.
FLIP_H = 1
FLIP_V = 2
CLIPPED = 4  # at the left or the right
FORMAT_SHIFT = 3
RECTANGLE = 4  # one more format, beside those of bitmaps

MORE = 1
MAX_SKIP = 255
MAX_FLAT = 255
MAX_RUN = 124  # at any alignment it spans 32 words, the reach of a Thumb load
RARE_PAIR = 255


@inline
def row_table(data: int) -> Ptr16:
    return Ptr16(data + 2)


@inline
def first_run(row: Ptr16) -> Ptr8:
    return Ptr8(address(row + row[0]))


@inline
def pair_table(data: int) -> Ptr16:
    return Ptr16(data + Ptr16(data)[0] * 2)


@routine
def unpack_pairs(codes: Ptr8, length: int, table: Ptr16, out: Ptr16) -> Ptr8:
    """Write `length` pixels, rounded up to a pair, and return where the codes end."""
    end = out + ((length + 1) >> 1)
    while out < end:
        code = codes[0]
        codes += 1
        if code == RARE_PAIR:
            out[0] = codes[0] | codes[1] << 8
            codes += 2
        else:
            out[0] = table[code]
        out += 1
    return codes


@kernel
def decode_row(format: int, data: int, width: int, row: int, left: int, count: int, out: int) -> None:
    """Write `count` indexes of a row, from column `left`, at `out`.

    `out` is even, and the MAX_RUN bytes before it are scratch.
    """
    pixels = Ptr8(out)
    if format < RUNS:
        source = Ptr8(data + row * width + left)
        for i in range(count):
            pixels[i] = source[i]
        return
    for i in range(count):
        pixels[i] = 0
    run = first_run(row_table(data) + row)
    x = -left
    more = MORE
    while more and x < count:
        x += run[0]
        length, more = run[1] >> 1, run[1] & MORE
        source = run + 2
        flat = length == 0
        if flat:
            length, source = run[2], run + 3
            run += 4
        elif format == PAIRS:
            unpacked = Ptr16(out - MAX_RUN)
            run = unpack_pairs(source, length, pair_table(data), unpacked)
            source = Ptr8(address(unpacked))
        else:
            run = source + length
        for i in range(max(0, -x), min(length, count - x)):
            pixels[x + i] = source[0 if flat else i]
        x += length
