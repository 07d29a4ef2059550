// Boards on one bench. They take turns to run a slice of time, in order, so a wire to a later board
// is exact, and a wire to an earlier one is given a delay of one slice.
'use strict';

const { Fault } = require('./fault.cjs');

const SLICE_NANOS = 250;
const UNWIRED_SLICE_NANOS = 2000;

class Rig {
  constructor() {
    this.boards = [];
    this.time = 0.0;
    this.slice = UNWIRED_SLICE_NANOS;
  }

  connect(from, pin, to, toPin) {
    if (to < from) this.slice = SLICE_NANOS;
    this.boards[from].header.connect(pin, this.boards[to].header, toPin, to < from ? SLICE_NANOS : 0);
  }

  /** Runs until the time `end`, or to the end of the slice in which `finished()` comes true. */
  run(end, finished) {
    const { boards } = this;
    while (this.time < end && !finished()) {
      let idleUntil = end;
      for (let i = 0; i < boards.length; i++) idleUntil = Math.min(idleUntil, boards[i].nextActivity);
      const time = Math.min(end, Math.max(this.time, idleUntil) + this.slice);
      for (let i = 0; i < boards.length; i++) {
        try {
          boards[i].runUntil(time);
        } catch (error) {
          if (error instanceof Fault) this.blame(error, i);
          throw error;
        }
      }
      this.time = time;
    }
  }

  blame(fault, index) {
    const board = this.boards[index];
    const { running, cores } = board.chip;
    fault.where = { chip: index, core: running < 0 ? null : running };
    if (running >= 0)
      Object.assign(fault.where, { pc: cores[running].pc >>> 0, lr: cores[running].registers[14] >>> 0 });
    board.halt('faulted');
  }
}

module.exports = { Rig };
