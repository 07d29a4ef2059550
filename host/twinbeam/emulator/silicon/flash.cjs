// A serial NOR flash like the W25Q series. It is never busy: erasing and programming take no time.
'use strict';

const ERASE_BYTES = { 0x20: 0x1000, 0x52: 0x8000, 0xd8: 0x10000 };
const PAGE_PROGRAM = 0x02;
const PAGE_BYTES = 256;

class Flash {
  constructor(size) {
    this.bytes = new Uint8Array(size).fill(0xff);
    this.words = new Int32Array(this.bytes.buffer);
    this.mask = size - 1; // Higher address bits are ignored.
    this.command = [];
    this.writeEnabled = false;
    this.operations = 0;
    this.failingOperation = 0;
  }

  get address() {
    const { command } = this;
    return ((command[1] << 16) | (command[2] << 8) | command[3]) & this.mask;
  }

  /** Shifts a byte in, and returns the byte shifted out. */
  exchange(byte) {
    const position = this.command.push(byte) - 1;
    if (position === 0) return 0xff;
    switch (this.command[0]) {
      case 0x03:
        return position < 4 ? 0xff : this.bytes[(this.address + position - 4) & this.mask];
      case 0x05:
        return this.writeEnabled ? 2 : 0;
      case 0x35:
        return 2; // Quad mode is enabled.
      case 0x4b:
        return position; // The unique id
      case 0x9f:
        return [0xef, 0x40, Math.log2(this.bytes.length)][position - 1] ?? 0;
      default:
        return 0xff;
    }
  }

  /** Carries out the command. Returns false if the power failed half-way through. */
  deselect() {
    const { command, address } = this;
    const [code] = command;
    this.command = [];
    if (code === 0x06 || code === 0x04) this.writeEnabled = code === 0x06;
    if (!this.writeEnabled || command.length < 4 || !(code === PAGE_PROGRAM || code in ERASE_BYTES))
      return true;
    this.writeEnabled = false;
    const share = ++this.operations === this.failingOperation ? 0.5 : 1;
    if (code === PAGE_PROGRAM) {
      const page = address & -PAGE_BYTES;
      for (let i = 0; i < (command.length - 4) * share; i++)
        this.bytes[page + ((address + i) % PAGE_BYTES)] &= command[4 + i];
    } else {
      const start = address & -ERASE_BYTES[code];
      this.bytes.fill(0xff, start, start + ERASE_BYTES[code] * share);
    }
    return share === 1;
  }
}

module.exports = { Flash };
