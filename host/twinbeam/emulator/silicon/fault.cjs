'use strict';

/** Something that would crash a real chip, or that the rig was told to forbid. */
class Fault extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

const hex = (value) => `0x${(value >>> 0).toString(16).padStart(8, '0')}`;

module.exports = { Fault, hex };
