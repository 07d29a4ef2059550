"""Core 0's interrupt that sends one block to the speaker and mixes the next.

It runs from flash: MicroPython masks interrupts while the flash is busy.
"""

from common import pins
from common.clock import LINE_CYCLES
from common.link import LATCH_SLOT, SLOTS
from common.sound import BLOCK
from hal import registers, speaker
from kernel import PtrI16, Register, address, barrier, entry_point, kernel, routine
from rp2_game import mixer
from rp2_game.uplink import UPLINK

_MIDDLE = speaker.CARRIER_CYCLES // 2
_VECTOR_TABLE = Register(0xE000ED08)
_PRIORITIES = Register(0xE000E400)
# Blocks are mixed just before the latch, while a game that keeps up sleeps, with all of a frame's sounds.
_MIXING_SLOT = LATCH_SLOT - 24
_SAMPLES_IN_256_LINES = 256 * LINE_CYCLES // speaker.SAMPLE_CYCLES


@routine
def _on_block_sent() -> None:
    state = mixer.mixer()
    blocks, spent = PtrI16(address(state.blocks)), state.playing
    state.playing = spent ^ 1
    speaker.send(address(blocks + state.playing * BLOCK), BLOCK)
    mixer.mix(blocks + spent * BLOCK, _MIDDLE)


@kernel
def start() -> None:
    if speaker.is_on():
        return
    mixer.stop(0)
    state = mixer.mixer()
    for i in range(BLOCK):  # low until the first interrupt, then a glide to the middle, for no pop
        state.blocks[i], state.blocks[BLOCK + i] = 0, i * ((_MIDDLE << 8) // BLOCK) >> 8
    state.playing = 0
    Register(_VECTOR_TABLE[0])[16 + speaker.INTERRUPT] = entry_point(_on_block_sent)
    # Above USB's, since the next block has to start within a sample.
    _PRIORITIES[speaker.INTERRUPT // 4] &= ~(0xFF << speaker.INTERRUPT % 4 * 8)
    barrier()
    speaker.switch_on()
    registers.connect_pins(pins.SPEAKER, 1, registers.FUNCTION_PWM, registers.PAD_PULL_DOWN)
    lines = _MIXING_SLOT - UPLINK.slot
    if lines < 0:
        lines += SLOTS
    speaker.send(address(state.blocks), (lines * _SAMPLES_IN_256_LINES >> 8) + 1)
    registers.enable_interrupt(speaker.INTERRUPT)
