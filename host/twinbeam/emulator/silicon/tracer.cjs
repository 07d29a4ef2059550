// Measures one core without disturbing it: cycles in watched functions, and samples of its PC.
'use strict';

const { NEVER, rewound } = require('./clock.cjs');

const LR = 14;
const SP = 13;
const SAMPLE_PERIOD = 61; // Prime, so that it seldom falls in step with a loop.

const markOf = (address) => (address >> 1) & 0x3fff;
const noCalls = () => ({ calls: 0, total: 0, worst: 0, own_total: 0, own_worst: 0 });

/** The results, which outlive a reset of the chip. */
class Measurements {
  constructor() {
    this.watches = new Map();
    this.samples = null;
    // A quick filter of the jump targets that may be a watched entry or its return address.
    this.marks = new Uint8Array(0x4000);
  }

  watch(address) {
    this.watches.set(address, noCalls());
    this.marks[markOf(address)] = 1;
  }
}

class Tracer {
  constructor(core, measurements) {
    this.core = core;
    this.measurements = measurements;
    this.marks = measurements.marks;
    this.sampleDue = NEVER;
    this.reset();
  }

  reset() {
    this.calls = [];
    // For thread mode and each active exception: when it began, and the cycles that others took from it.
    this.levels = [{ start: 0, stolen: 0 }];
    this.woke(this.core.clock.now);
  }

  sinceReset(cycle) {
    const { clock } = this.core;
    return clock.cycles - clock.now + cycle;
  }

  jumped(address, cycle) {
    const { calls, levels } = this;
    const { registers } = this.core;
    let call;
    while (
      (call = calls.at(-1)) &&
      call.returnTo === address &&
      call.depth === levels.length &&
      registers[SP] >= call.sp
    ) {
      this.finish(cycle);
    }
    if (!this.measurements.watches.has(address)) return;
    const returnTo = registers[LR] & ~1;
    // A loop back to the first instruction is no new call.
    if (call?.address === address && call.depth === levels.length && call.sp === registers[SP]) return;
    this.marks[markOf(returnTo)] = 1;
    const { stolen } = levels.at(-1);
    calls.push({
      address,
      returnTo,
      sp: registers[SP],
      depth: levels.length,
      start: this.sinceReset(cycle),
      stolen,
    });
  }

  finish(cycle) {
    const call = this.calls.pop();
    const result = this.measurements.watches.get(call.address);
    const cycles = this.sinceReset(cycle) - call.start;
    const own = cycles - (this.levels.at(-1).stolen - call.stolen);
    result.calls++;
    result.total += cycles;
    result.own_total += own;
    result.worst = Math.max(result.worst, cycles);
    result.own_worst = Math.max(result.own_worst, own);
  }

  interrupted(cycle) {
    this.levels.push({ start: this.sinceReset(cycle), stolen: 0 });
  }

  resumed(handlerEnd, cycle) {
    while (this.calls.at(-1)?.depth === this.levels.length) this.finish(handlerEnd);
    const { start } = this.levels.pop();
    this.levels.at(-1).stolen += this.sinceReset(cycle) - start;
  }

  woke(cycle) {
    if (this.measurements.samples === null) this.sampleDue = NEVER;
    else if (this.sampleDue === NEVER) this.sampleDue = cycle + SAMPLE_PERIOD;
    else this.sampleDue += Math.max(0, cycle - this.core.asleepFrom);
  }

  /** Charges the sample periods that ended by `cycle` to the instruction at `address`. */
  sample(address, cycle) {
    const { samples } = this.measurements;
    const cycles = (1 + Math.floor((cycle - this.sampleDue) / SAMPLE_PERIOD)) * SAMPLE_PERIOD;
    samples.set(address, (samples.get(address) ?? 0) + cycles);
    this.sampleDue = (this.sampleDue + cycles) | 0;
  }

  rewind() {
    this.sampleDue = rewound(this.sampleDue);
  }
}

module.exports = { markOf, noCalls, Measurements, Tracer };
