// A chip's time. Hot code counts clk_sys cycles in small integers, which V8 keeps unboxed, so the
// count is wound back every EPOCH cycles: each part that stores a cycle has a `rewind()`.
'use strict';

const NEVER = 0x3fffffff;
const EPOCH = 1 << 24;

const rewound = (cycle) => (cycle === NEVER ? NEVER : Math.max(cycle - EPOCH, -EPOCH));

/** Also the alarm that rp2040js's peripherals expect. */
class Alarm {
  constructor(clock, callback) {
    this.clock = clock;
    this.callback = callback;
    this.cycle = Infinity;
    this.inNanos = false;
  }

  schedule(nanos) {
    this.afterCycles(nanos / this.clock.period);
    this.inNanos = true;
  }

  afterCycles(cycles) {
    const { clock } = this;
    if (this.cycle === Infinity) clock.armed.push(this);
    this.cycle = clock.cycles + cycles;
    this.inNanos = false;
    clock.plan();
  }

  cancel() {
    if (this.cycle === Infinity) return;
    const { armed } = this.clock;
    armed[armed.indexOf(this)] = armed[armed.length - 1];
    armed.pop();
    this.cycle = Infinity;
  }
}

class Clock {
  /** `startedAt` is the true time of reset, in ns; `ppm` is how fast the crystal runs. */
  constructor(frequency, startedAt, ppm) {
    this.now = 0;
    this.due = NEVER;
    this.epochs = 0;
    this.armed = [];
    this.startedAt = startedAt;
    this.stretch = 1 / (1 + ppm * 1e-6);
    this.period = 1e9 / frequency;
    this.nanosAtZero = 0;
  }

  get cycles() {
    return this.epochs * EPOCH + this.now;
  }

  /** Time since reset as the chip's own crystal tells it. */
  get nanos() {
    return this.nanosAtZero + this.now * this.period;
  }

  trueTime(cycle) {
    return this.startedAt + (this.nanosAtZero + cycle * this.period) * this.stretch;
  }

  /** The first cycle at or after a true time. */
  cycleAt(time) {
    const cycle = ((time - this.startedAt) / this.stretch - this.nanosAtZero) / this.period;
    return cycle >= NEVER ? NEVER : Math.ceil(cycle) | 0;
  }

  setFrequency(frequency) {
    const { nanos, cycles } = this;
    const period = 1e9 / frequency;
    for (const alarm of this.armed) {
      if (alarm.inNanos) alarm.cycle = cycles + ((alarm.cycle - cycles) * this.period) / period;
    }
    this.period = period;
    this.nanosAtZero = nanos - this.now * period;
    this.plan();
  }

  createAlarm(callback) {
    return new Alarm(this, callback);
  }

  plan() {
    let first = Infinity;
    for (const alarm of this.armed) if (alarm.cycle < first) first = alarm.cycle;
    this.due = Math.min(Math.ceil(first - this.epochs * EPOCH), NEVER) | 0;
  }

  ring() {
    for (let i = 0; i < this.armed.length; i++) {
      const alarm = this.armed[i];
      if (alarm.cycle > this.cycles) continue;
      alarm.cancel();
      alarm.callback();
      i = -1;
    }
    this.plan();
  }

  rewind() {
    this.now -= EPOCH;
    this.epochs++;
    this.nanosAtZero += EPOCH * this.period;
    this.plan();
  }
}

module.exports = { NEVER, EPOCH, rewound, Clock };
