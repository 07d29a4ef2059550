// A Cortex-M0+: registers, sleep and exceptions. Its instructions are in thumb.cjs.
'use strict';

const { NEVER, rewound } = require('./clock.cjs');
const { Fault, hex } = require('./fault.cjs');
const { Nvic } = require('./nvic.cjs');
const { Tracer } = require('./tracer.cjs');

const SP = 13;
const LR = 14;
const AWAKE = 0;
const UNTIL_EVENT = 1;
const UNTIL_INTERRUPT = 2;
const HELD = 3;
/** In place of the fetched word's address, after a jump. */
const JUMPED = 1;

const ENTRY_CYCLES = 15;
const RETURN_CYCLES = 11; // After the instruction that returns.
const STACKED = [0, 1, 2, 3, 12, LR];

class Core {
  constructor(chip, index) {
    this.chip = chip;
    this.bus = chip.bus;
    this.clock = chip.clock;
    this.index = index;
    this.registers = new Int32Array(16);
    this.nvic = new Nvic(this, chip.clock);
    this.tracer = new Tracer(this, chip.board.measurements[index]);
    this.reset();
  }

  reset() {
    this.nvic.reset();
    this.tracer.reset();
    this.registers[SP] = this.bus.rom[0];
    this.pc = this.bus.rom[1] & ~1;
    // N and V are the sign bits of `n` and `v`; Z is set when `z` is zero; `c` is 0 or 1.
    this.n = 0;
    this.z = 1;
    this.c = 0;
    this.v = 0;
    this.primask = 0;
    this.fetchedAt = JUMPED;
    this.fetched = 0;
    this.hasRunFromRam = false;
    this.event = false;
    this.alerted = false;
    this.sleep = AWAKE;
    this.asleepFrom = 0;
    this.due = this.clock.now;
  }

  hold() {
    this.reset();
    this.sleep = HELD;
    this.due = NEVER;
  }

  /** Has the core look at its interrupts and its event flag before the next instruction. */
  alert() {
    this.alerted = true;
    if (this.due === NEVER && this.sleep !== HELD) this.due = Math.max(this.clock.now + 1, this.asleepFrom);
  }

  signalEvent() {
    this.event = true;
    if (this.sleep === UNTIL_EVENT) this.alert();
  }

  /** Wakes, or takes an exception, if there is cause. Returns whether an instruction can run now. */
  attend(now) {
    this.alerted = false;
    const exception = this.nvic.urgent();
    const taken = exception !== 0 && this.primask === 0;
    if (this.sleep !== AWAKE) {
      if (!taken && !(this.sleep === UNTIL_EVENT ? this.event : exception !== 0)) {
        this.due = NEVER;
        return false;
      }
      if (this.sleep === UNTIL_EVENT) this.event = false;
      this.sleep = AWAKE;
      this.tracer.woke(now);
    }
    if (taken) this.enterException(exception, now);
    return !taken;
  }

  get apsr() {
    return (this.n & (1 << 31)) | (this.z === 0 ? 1 << 30 : 0) | (this.c << 29) | ((this.v >>> 31) << 28);
  }

  set apsr(value) {
    this.n = value;
    this.z = ~value & (1 << 30);
    this.c = (value >> 29) & 1;
    this.v = value << 3;
  }

  enterException(exception, now) {
    const { registers, bus, nvic } = this;
    const padding = registers[SP] & 4;
    const frame = registers[SP] - padding - 32;
    const xpsr = this.apsr | (1 << 24) | (padding << 7) | nvic.current;
    let waits = 0;
    for (let i = 0; i < 8; i++) {
      bus.write(
        this.index,
        frame + 4 * i,
        4,
        i < 6 ? registers[STACKED[i]] : i === 6 ? this.pc : xpsr,
        now + i + waits,
      );
      waits += bus.wait;
    }
    const handler = bus.read(this.index, nvic.vtor + 4 * exception, 4, now + 8 + waits);
    registers[SP] = frame;
    registers[LR] = nvic.current ? 0xfffffff1 : 0xfffffff9;
    if (!(handler & 1))
      throw new Fault('instruction', `exception ${exception} has the vector ${hex(handler)}`);
    nvic.activate(exception);
    this.tracer.interrupted(now);
    this.pc = handler & ~1;
    this.fetchedAt = JUMPED;
    this.event = true;
    this.due = now + ENTRY_CYCLES + waits + bus.wait;
  }

  /** Follows a jump to EXC_RETURN, and returns the cycle of the next instruction. */
  leaveException(cycle) {
    const { registers, bus } = this;
    let waits = 0;
    let word = 0;
    for (let i = 0; i < 8; i++) {
      word = bus.read(this.index, registers[SP] + 4 * i, 4, cycle + i + waits);
      waits += bus.wait;
      if (i < 6) registers[STACKED[i]] = word;
      if (i === 6) this.pc = word & ~1;
    }
    this.apsr = word;
    registers[SP] += 32 + ((word >> 7) & 4);
    this.nvic.deactivate();
    this.event = true;
    this.alerted = true;
    this.tracer.resumed(cycle, cycle + RETURN_CYCLES + waits);
    return cycle + RETURN_CYCLES + waits;
  }

  /** MRS. */
  readSpecial(number) {
    if (number < 8) return (number & 4 ? 0 : this.apsr) | (number & 1 ? this.nvic.current : 0);
    return number === 8 ? this.registers[SP] : number === 16 ? this.primask : 0;
  }

  /** MSR. */
  writeSpecial(number, value) {
    if (number < 4) this.apsr = value;
    else if (number === 8) this.registers[SP] = value & ~3;
    else if (number === 16) this.primask = value & 1;
    else if (number === 20 && value & 3)
      throw new Fault('unmodelled', 'the process stack and unprivileged mode are not modelled');
    this.alerted = true;
  }

  rewind() {
    this.due = rewound(this.due);
    this.asleepFrom = rewound(this.asleepFrom);
    this.tracer.rewind();
  }
}

module.exports = { SP, LR, AWAKE, UNTIL_EVENT, UNTIL_INTERRUPT, JUMPED, Core };
