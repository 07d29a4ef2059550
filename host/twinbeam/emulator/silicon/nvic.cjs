// One core's private peripherals: NVIC, SysTick and the system control block.
'use strict';

const SVCALL = 11;
const PENDSV = 14;
const SYSTICK = 15;
const FIRST_IRQ = 16;
const THREAD_PRIORITY = 4;
const SEVONPEND = 1 << 4;

class Nvic {
  constructor(core, clock) {
    this.core = core;
    this.clock = clock;
    this.lines = 0;
    this.tickAlarm = clock.createAlarm(() => this.tickReachedZero());
    this.reset();
  }

  reset() {
    this.enabled = 0;
    this.pending = this.lines;
    this.pendingSystem = 0;
    this.active = []; // Exception numbers, innermost last.
    this.priorities = new Uint8Array(48);
    this.vtor = 0;
    this.scr = 0;
    this.tickControl = 0;
    this.tickReload = 0;
    this.tickHeld = 0;
    this.tickAlarm.cancel();
  }

  get current() {
    return this.active.length ? this.active[this.active.length - 1] : 0;
  }

  setLine(irq, high) {
    const bit = 1 << irq;
    if (high && !(this.lines & bit)) this.pend(bit);
    this.lines = high ? this.lines | bit : this.lines & ~bit;
  }

  pend(bits) {
    if (bits & ~this.pending && this.scr & SEVONPEND) this.core.signalEvent();
    this.pending |= bits;
    if (bits & this.enabled) this.core.alert();
  }

  pendSystem(exception) {
    this.pendingSystem |= 1 << exception;
    this.core.alert();
  }

  /** The pending exception that outranks what is running, PRIMASK aside, or 0. */
  urgent() {
    let best = 0;
    let priority = this.active.length ? this.priorities[this.current] : THREAD_PRIORITY;
    for (let base = 0; base <= FIRST_IRQ; base += FIRST_IRQ) {
      for (let bits = base ? this.pending & this.enabled : this.pendingSystem; bits; bits &= bits - 1) {
        const exception = base + 31 - Math.clz32(bits & -bits);
        if (this.priorities[exception] < priority) {
          best = exception;
          priority = this.priorities[exception];
        }
      }
    }
    return best;
  }

  activate(exception) {
    if (exception >= FIRST_IRQ) this.pending &= ~(1 << (exception - FIRST_IRQ));
    else this.pendingSystem &= ~(1 << exception);
    this.active.push(exception);
  }

  deactivate() {
    const exception = this.active.pop();
    if (exception >= FIRST_IRQ) this.pending |= this.lines & (1 << (exception - FIRST_IRQ));
  }

  /** SysTick counts clk_sys, or else the 1 MHz reference. */
  get cyclesPerTick() {
    return this.tickControl & 4 ? 1 : 1000 / this.clock.period;
  }

  get tickValue() {
    if (this.tickAlarm.cycle === Infinity) return this.tickHeld;
    const left = Math.ceil((this.tickAlarm.cycle - this.clock.cycles) / this.cyclesPerTick);
    return left === this.tickReload + 1 ? 0 : left | 0;
  }

  countFrom(value) {
    this.tickHeld = value;
    if (this.tickControl & 1 && (value || this.tickReload)) {
      this.tickAlarm.afterCycles((value || this.tickReload + 1) * this.cyclesPerTick);
    } else this.tickAlarm.cancel();
  }

  tickReachedZero() {
    this.tickControl |= 1 << 16;
    if (this.tickControl & 2) this.pendSystem(SYSTICK);
    this.countFrom(0);
  }

  /** The first of the four exceptions whose priorities a register holds, or 0. */
  static prioritiesAt(offset) {
    if (offset >= 0x400 && offset < 0x420) return FIRST_IRQ + offset - 0x400;
    return offset === 0xd1c ? 8 : offset === 0xd20 ? 12 : 0;
  }

  read(offset) {
    const first = Nvic.prioritiesAt(offset);
    if (first)
      return this.priorities.subarray(first, first + 4).reduce((word, p, i) => word | (p << (8 * i + 6)), 0);
    switch (offset) {
      case 0x010: {
        const value = this.tickControl;
        this.tickControl &= 7;
        return value;
      }
      case 0x014:
        return this.tickReload;
      case 0x018:
        return this.tickValue;
      case 0x100:
      case 0x180:
        return this.enabled;
      case 0x200:
      case 0x280:
        return this.pending;
      case 0xd00:
        return 0x410cc601; // CPUID
      case 0xd04:
        return (
          this.current |
          (((this.pendingSystem >> PENDSV) & 1) << 28) |
          (((this.pendingSystem >> SYSTICK) & 1) << 26)
        );
      case 0xd08:
        return this.vtor;
      case 0xd10:
        return this.scr;
      default:
        return 0;
    }
  }

  write(offset, value) {
    const first = Nvic.prioritiesAt(offset);
    if (first) for (let i = 0; i < 4; i++) this.priorities[first + i] = (value >> (8 * i + 6)) & 3;
    switch (offset) {
      case 0x010: {
        const count = this.tickValue;
        this.tickControl = (this.tickControl & ~7) | (value & 7);
        this.countFrom(count);
        break;
      }
      case 0x014: {
        const count = this.tickValue;
        this.tickReload = value & 0xffffff;
        this.countFrom(count);
        break;
      }
      case 0x018:
        this.tickControl &= 7;
        this.countFrom(0);
        break;
      case 0x100:
        this.enabled |= value;
        break;
      case 0x180:
        this.enabled &= ~value;
        break;
      case 0x200:
        this.pend(value);
        break;
      case 0x280: // A line that is still high pends again, unless its handler is running.
        this.pending &=
          ~value |
          this.active.reduce(
            (high, e) => (e < FIRST_IRQ ? high : high & ~(1 << (e - FIRST_IRQ))),
            this.lines,
          );
        break;
      case 0xd04: // ICSR
        if (value & (1 << 28)) this.pendSystem(PENDSV);
        if (value & (1 << 27)) this.pendingSystem &= ~(1 << PENDSV);
        if (value & (1 << 26)) this.pendSystem(SYSTICK);
        if (value & (1 << 25)) this.pendingSystem &= ~(1 << SYSTICK);
        break;
      case 0xd08:
        this.vtor = value & ~0xff;
        break;
      case 0xd0c:
        if (value >>> 16 === 0x05fa && value & 4) this.core.chip.stop('reset');
        break;
      case 0xd10:
        this.scr = value;
        break;
    }
    this.core.alert();
  }
}

module.exports = { SVCALL, Nvic };
