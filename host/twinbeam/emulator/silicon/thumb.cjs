// The ARMv6-M instructions, with the Cortex-M0+'s cycle counts.
//
// This is the emulator's hottest loop, so it is one function that keeps its state in locals and
// switches on literal numbers, which V8 turns into a jump table. A core runs up to `chip.lead` cycles
// ahead of the rest of the chip. It waits for the rest before it touches a register, and before it
// touches RAM if the DMA has a transfer to make first.
'use strict';

const { RAM, RAM_BYTES, bankOf } = require('./bus.cjs');
const { JUMPED, LR, SP, UNTIL_EVENT, UNTIL_INTERRUPT } = require('./core.cjs');
const { Fault, hex } = require('./fault.cjs');
const { SVCALL } = require('./nvic.cjs');
const { markOf } = require('./tracer.cjs');

/** The case in `execute` for each value of an instruction's top ten bits. */
const CASES = Uint8Array.from({ length: 1024 }, (_, top) => {
  const op = top << 6;
  if (op >> 11 === 3) return 32 + ((op >> 9) & 3); // add and subtract
  if (op >> 10 === 0x10) return 36 + (top & 15); // data processing
  if (op >> 10 === 0x11) return 52 + ((op >> 8) & 3); // high registers
  if (op >> 12 === 5) return 56 + ((op >> 9) & 7); // register offset
  if (op >> 12 === 0xb) return 64 + ((op >> 8) & 15); // miscellaneous
  if (op >> 12 === 0xd) return 80 + ((op >> 8) & 15); // conditional branches
  return op >> 11;
});

// A memory access is its size in bytes, plus these.
const STORE = 8;
const SIGNED = 16;
const MULTIPLE = 32;

const carry = (a, b, sum) => ((a & b) | ((a | b) & ~sum)) >>> 31;
const overflow = (a, b, sum) => (a ^ sum) & (b ^ sum);
const branchOffset = (op) => ((op << 24) >> 23) + 2;
const isFlash = (address) => address >> 26 === 4;

function countBits(bits) {
  let count = 0;
  for (; bits; bits &= bits - 1) count++;
  return count;
}

function thumbTarget(address) {
  if (!(address & 1)) throw new Fault('instruction', `jump to ${hex(address)}, which lacks the Thumb bit`);
  return address & ~1;
}

const undefinedInstruction = (op) => new Fault('instruction', `undefined instruction 0x${op.toString(16)}`);

/** Runs a core from cycle `now`, for one instruction or more, and sets when it is next due. */
function execute(core, now) {
  const { bus, chip, index, tracer } = core;
  if (bus.owed[index] !== 0) {
    core.due = now + bus.owed[index];
    bus.owed[index] = 0;
    return;
  }
  if (core.alerted && !core.attend(now)) return;

  const r = core.registers;
  const { words, halves, bytes } = bus;
  let { pc, n, z, c, v, fetchedAt, fetched } = core;
  let t = now;
  let at = pc;
  let limit = Math.min(now + chip.lead, tracer.sampleDue);
  let dmaDue = chip.dma.due;

  run: do {
    at = pc;
    if ((pc & ~3) !== fetchedAt) {
      const offset = (pc - RAM) | 0;
      const inRam = offset >= 0 && offset < RAM_BYTES;
      if (fetchedAt === JUMPED) {
        if (pc >> 4 === -1 && core.nvic.current !== 0) {
          t = core.leaveException(t);
          ({ pc, n, z, c, v } = core);
          break;
        }
        if (tracer.marks[markOf(pc)] !== 0) tracer.jumped(pc, t);
        if (inRam) core.hasRunFromRam = true;
      }
      fetchedAt = pc & ~3;
      if (inRam) {
        fetched = words[offset >> 2];
        t = (t + bus.claim(index, bankOf(offset), t)) | 0;
      } else {
        core.pc = pc;
        fetched = bus.readBeyondRam(index, fetchedAt, 4, t) | 0;
        t = (t + bus.wait) | 0;
      }
    }
    const op = (fetched >> ((pc & 2) << 3)) & 0xffff;
    pc = (pc + 2) | 0;
    t = (t + 1) | 0;

    let d = op & 7;
    let a = 0;
    let b = 0;
    let address = 0;
    let access = 0;
    let taken = false;
    switch (CASES[op >> 6]) {
      case 0: // LSLS #
        a = r[(op >> 3) & 7];
        b = (op >> 6) & 31;
        if (b !== 0) c = (a >>> (32 - b)) & 1;
        r[d] = n = z = a << b;
        continue;
      case 1: // LSRS #
        a = (r[(op >> 3) & 7] >>> (((op >> 6) - 1) & 31)) | 0;
        c = a & 1;
        r[d] = n = z = (a >>> 1) | 0;
        continue;
      case 2: // ASRS #
        a = r[(op >> 3) & 7] >> (((op >> 6) - 1) & 31);
        c = a & 1;
        r[d] = n = z = a >> 1;
        continue;
      case 4:
        r[(op >> 8) & 7] = n = z = op & 255;
        continue; // MOVS #
      case 5: // CMP #
        a = r[(op >> 8) & 7];
        b = ~(op & 255);
        n = z = (a + b + 1) | 0;
        c = carry(a, b, n);
        v = overflow(a, b, n);
        continue;
      case 6:
        d = (op >> 8) & 7;
        a = r[d];
        b = op & 255;
        c = 0;
        break; // ADDS #8
      case 7:
        d = (op >> 8) & 7;
        a = r[d];
        b = ~(op & 255);
        c = 1;
        break; // SUBS #8
      case 32:
        a = r[(op >> 3) & 7];
        b = r[(op >> 6) & 7];
        c = 0;
        break; // ADDS
      case 33:
        a = r[(op >> 3) & 7];
        b = ~r[(op >> 6) & 7];
        c = 1;
        break; // SUBS
      case 34:
        a = r[(op >> 3) & 7];
        b = (op >> 6) & 7;
        c = 0;
        break; // ADDS #3
      case 35:
        a = r[(op >> 3) & 7];
        b = ~((op >> 6) & 7);
        c = 1;
        break; // SUBS #3

      case 36:
        r[d] = n = z = r[d] & r[(op >> 3) & 7];
        continue; // ANDS
      case 37:
        r[d] = n = z = r[d] ^ r[(op >> 3) & 7];
        continue; // EORS
      case 38: // LSLS
        a = r[d];
        b = r[(op >> 3) & 7] & 255;
        if (b !== 0) c = b > 32 ? 0 : (a >>> (32 - b)) & 1;
        r[d] = n = z = b > 31 ? 0 : a << b;
        continue;
      case 39: // LSRS
        a = r[d];
        b = r[(op >> 3) & 7] & 255;
        if (b !== 0) c = b > 32 ? 0 : (a >>> (b - 1)) & 1;
        r[d] = n = z = b > 31 ? 0 : (a >>> b) | 0;
        continue;
      case 40: // ASRS
        a = r[d];
        b = r[(op >> 3) & 7] & 255;
        if (b !== 0) c = (a >> Math.min(b - 1, 31)) & 1;
        r[d] = n = z = a >> Math.min(b, 31);
        continue;
      case 41:
        a = r[d];
        b = r[(op >> 3) & 7];
        break; // ADCS
      case 42:
        a = r[d];
        b = ~r[(op >> 3) & 7];
        break; // SBCS
      case 43: // RORS
        a = r[d];
        b = r[(op >> 3) & 7] & 255;
        r[d] = n = z = (a >>> b) | (a << -b);
        if (b !== 0) c = n >>> 31;
        continue;
      case 44:
        n = z = r[d] & r[(op >> 3) & 7];
        continue; // TST
      case 45:
        b = ~r[(op >> 3) & 7];
        c = 1;
        break; // NEGS
      case 46:
        a = r[d];
        b = ~r[(op >> 3) & 7];
        c = 1;
        d = 15;
        break; // CMP; r[15] is a bin
      case 47:
        a = r[d];
        b = r[(op >> 3) & 7];
        c = 0;
        d = 15;
        break; // CMN
      case 48:
        r[d] = n = z = r[d] | r[(op >> 3) & 7];
        continue; // ORRS
      case 49:
        r[d] = n = z = Math.imul(r[d], r[(op >> 3) & 7]);
        continue; // MULS
      case 50:
        r[d] = n = z = r[d] & ~r[(op >> 3) & 7];
        continue; // BICS
      case 51:
        r[d] = n = z = ~r[(op >> 3) & 7];
        continue; // MVNS

      case 52:
      case 54: // ADD, MOV
        r[15] = pc + 2;
        d |= (op >> 4) & 8;
        a = (r[(op >> 3) & 15] + (op & 0x200 ? 0 : r[d])) | 0;
        if (d === 15) {
          pc = a & ~1;
          fetchedAt = JUMPED;
          t = (t + 1) | 0;
        }
        r[d] = d === SP ? a & ~3 : a;
        continue;
      case 53:
        r[15] = pc + 2;
        a = r[d | ((op >> 4) & 8)];
        b = ~r[(op >> 3) & 15];
        c = 1;
        d = 15;
        break; // CMP
      case 55: // BX, BLX
        r[15] = pc + 2;
        core.pc = at;
        a = thumbTarget(r[(op >> 3) & 15]);
        if (op & 0x80) {
          r[LR] = pc | 1;
          if (isFlash(a)) chip.xip.forbidRealTime(core, a);
        }
        pc = a;
        fetchedAt = JUMPED;
        t = (t + 1) | 0;
        continue;

      case 9:
        d = (op >> 8) & 7;
        address = ((pc + 2) & ~3) + ((op & 255) << 2);
        access = 4;
        break; // LDR literal
      case 56:
      case 57:
      case 58: // STR, STRH, STRB
        address = r[(op >> 3) & 7] + r[(op >> 6) & 7];
        access = STORE | (4 >> ((op >> 9) & 3));
        break;
      case 60:
      case 61:
      case 62: // LDR, LDRH, LDRB
        address = r[(op >> 3) & 7] + r[(op >> 6) & 7];
        access = 4 >> ((op >> 9) & 3);
        break;
      case 59:
      case 63: // LDRSB, LDRSH
        address = r[(op >> 3) & 7] + r[(op >> 6) & 7];
        access = SIGNED | (op & 0x800 ? 2 : 1);
        break;
      case 12:
        address = r[(op >> 3) & 7] + ((op >> 4) & 124);
        access = STORE | 4;
        break; // STR #
      case 13:
        address = r[(op >> 3) & 7] + ((op >> 4) & 124);
        access = 4;
        break; // LDR #
      case 14:
        address = r[(op >> 3) & 7] + ((op >> 6) & 31);
        access = STORE | 1;
        break; // STRB #
      case 15:
        address = r[(op >> 3) & 7] + ((op >> 6) & 31);
        access = 1;
        break; // LDRB #
      case 16:
        address = r[(op >> 3) & 7] + ((op >> 5) & 62);
        access = STORE | 2;
        break; // STRH #
      case 17:
        address = r[(op >> 3) & 7] + ((op >> 5) & 62);
        access = 2;
        break; // LDRH #
      case 18:
        d = (op >> 8) & 7;
        address = r[SP] + ((op & 255) << 2);
        access = STORE | 4;
        break; // STR [SP]
      case 19:
        d = (op >> 8) & 7;
        address = r[SP] + ((op & 255) << 2);
        access = 4;
        break; // LDR [SP]

      // For these four, `b` is the register list and `d` the base register.
      case 24:
        d = (op >> 8) & 7;
        b = op & 255;
        address = r[d];
        access = MULTIPLE | STORE;
        break; // STM
      case 25:
        d = (op >> 8) & 7;
        b = op & 255;
        address = r[d];
        access = MULTIPLE;
        break; // LDM
      case 68:
      case 69: // PUSH
        d = SP;
        b = (op & 255) | ((op & 256) << 6);
        address = r[SP] - 4 * countBits(b);
        access = MULTIPLE | STORE;
        break;
      case 76:
      case 77:
        d = SP;
        b = (op & 255) | ((op & 256) << 7);
        address = r[SP];
        access = MULTIPLE;
        break; // POP

      case 20:
        r[(op >> 8) & 7] = ((pc + 2) & ~3) + ((op & 255) << 2);
        continue; // ADR
      case 21:
        r[(op >> 8) & 7] = r[SP] + ((op & 255) << 2);
        continue; // ADD Rd, SP, #
      case 64:
        r[SP] += op & 128 ? -((op & 127) << 2) | 0 : (op & 127) << 2;
        continue; // ADD, SUB SP
      case 66: // SXTH, SXTB, UXTH, UXTB
        b = op & 64 ? 24 : 16;
        a = r[(op >> 3) & 7] << b;
        r[d] = op & 128 ? (a >>> b) | 0 : a >> b;
        continue;
      case 74: // REV, REV16, REVSH
        a = r[(op >> 3) & 7];
        a = ((a & 0x00ff00ff) << 8) | ((a >> 8) & 0x00ff00ff);
        r[d] = op & 128 ? (a << 16) >> 16 : op & 64 ? a : (a << 16) | (a >>> 16);
        continue;
      case 70: // CPSIE, CPSID
        if (t - 1 > now) {
          pc = at;
          t--;
          break run;
        }
        core.primask = (op >> 4) & 1;
        core.alerted = true;
        break run;
      case 79: // NOP, YIELD, WFE, WFI, SEV
        a = (op >> 4) & 15;
        if (a < 2) continue;
        if (a === 4) {
          if (t - 1 > now) {
            pc = at;
            t--;
            break run;
          }
          chip.cores[0].signalEvent();
          chip.cores[1].signalEvent();
          continue;
        }
        core.sleep = a === 2 ? UNTIL_EVENT : UNTIL_INTERRUPT;
        core.asleepFrom = ++t;
        core.alerted = true;
        break run;

      case 80:
        taken = z === 0;
        access = -1;
        break; // BEQ
      case 81:
        taken = z !== 0;
        access = -1;
        break; // BNE
      case 82:
        taken = c !== 0;
        access = -1;
        break; // BCS
      case 83:
        taken = c === 0;
        access = -1;
        break; // BCC
      case 84:
        taken = n < 0;
        access = -1;
        break; // BMI
      case 85:
        taken = n >= 0;
        access = -1;
        break; // BPL
      case 86:
        taken = v < 0;
        access = -1;
        break; // BVS
      case 87:
        taken = v >= 0;
        access = -1;
        break; // BVC
      case 88:
        taken = c !== 0 && z !== 0;
        access = -1;
        break; // BHI
      case 89:
        taken = c === 0 || z === 0;
        access = -1;
        break; // BLS
      case 90:
        taken = (n ^ v) >= 0;
        access = -1;
        break; // BGE
      case 91:
        taken = (n ^ v) < 0;
        access = -1;
        break; // BLT
      case 92:
        taken = z !== 0 && (n ^ v) >= 0;
        access = -1;
        break; // BGT
      case 93:
        taken = z === 0 || (n ^ v) < 0;
        access = -1;
        break; // BLE
      case 95:
        core.nvic.pendSystem(SVCALL);
        break run; // SVC
      case 28:
        pc = (pc + ((op << 21) >> 20) + 2) | 0;
        fetchedAt = JUMPED;
        t = (t + 1) | 0;
        continue; // B

      case 30: // The 32-bit instructions, of three cycles each
        core.pc = at;
        if ((pc & 2) === 0) {
          fetchedAt = pc;
          fetched = bus.read(index, pc, 4, t) | 0;
          t = (t + bus.wait) | 0;
        }
        b = (fetched >> ((pc & 2) << 3)) & 0xffff;
        pc = (pc + 2) | 0;
        t = (t + 2) | 0;
        if ((b & 0xd000) === 0xd000) {
          // BL
          a = ((op << 21) >> 9) | ((b & 0x7ff) << 1);
          r[LR] = pc | 1;
          pc =
            (pc +
              ((op & 0x400 ? a & ~0xc00000 : a | 0xc00000) ^ ((b & 0x2000) << 10) ^ ((b & 0x800) << 11))) |
            0;
          fetchedAt = JUMPED;
          continue;
        }
        if (op === 0xf3bf) continue; // DSB, DMB, ISB
        core.n = n;
        core.z = z;
        core.c = c;
        core.v = v;
        if (op === 0xf3ef)
          r[(b >> 8) & 15] = core.readSpecial(b & 255); // MRS
        else if (op >> 4 === 0xf38)
          core.writeSpecial(b & 255, r[op & 15]); // MSR
        else throw undefinedInstruction(op);
        ({ n, z, c, v } = core);
        break run;
      case 78:
        core.pc = at;
        throw new Fault('breakpoint', 'breakpoint');
      default:
        core.pc = at;
        throw undefinedInstruction(op);
    }

    if (access === 0) {
      // The adder: a + b + c
      r[d] = n = z = (a + b + c) | 0;
      c = carry(a, b, n);
      v = overflow(a, b, n);
      continue;
    }
    if (access < 0) {
      if (taken) {
        pc = (pc + branchOffset(op)) | 0;
        fetchedAt = JUMPED;
        t = (t + 1) | 0;
      }
      continue;
    }

    address |= 0;
    const offset = (address - RAM) | 0;
    const inRam = offset >= 0 && offset < RAM_BYTES;
    if (t - 1 > now && (inRam ? t > dmaDue : !isFlash(address))) {
      pc = at;
      t--;
      break;
    }
    const size = access & 7;
    if (inRam && access < SIGNED && (offset & (size - 1)) === 0) {
      t = (t + 1 + bus.claim(index, bankOf(offset), t)) | 0;
      if (access === 4) r[d] = words[offset >> 2];
      else if (access === 1) r[d] = bytes[offset];
      else if (access === 2) r[d] = halves[offset >> 1];
      else if (size === 4) words[offset >> 2] = r[d];
      else if (size === 1) bytes[offset] = r[d];
      else halves[offset >> 1] = r[d];
      continue;
    }

    core.pc = at;
    if (access & MULTIPLE) {
      t = transferMultiple(core, address, b, d, access & STORE, t) | 0;
      if (b & 0x8000) {
        pc = thumbTarget(r[15]);
        fetchedAt = JUMPED;
        t = (t + 2) | 0;
      }
    } else {
      if (access & STORE) bus.write(index, address, size, r[d], t);
      else {
        a = bus.read(index, address, size, t) | 0;
        r[d] = access & SIGNED ? (a << (32 - 8 * size)) >> (32 - 8 * size) : a;
      }
      t = (t + 1 + bus.wait) | 0;
    }
    dmaDue = chip.dma.due;
    if (core.alerted) limit = t;
  } while (t < limit);

  core.pc = pc;
  core.n = n;
  core.z = z;
  core.c = c;
  core.v = v;
  core.fetchedAt = fetchedAt;
  core.fetched = fetched;
  core.due = t;
  if (t >= tracer.sampleDue) tracer.sample(at, t);
}

/** LDM, STM, PUSH and POP. Returns the cycle after the last transfer. */
function transferMultiple(core, start, list, base, store, cycle) {
  const { bus, index, registers } = core;
  let address = start;
  for (let bits = list; bits !== 0; bits &= bits - 1) {
    const register = 31 - Math.clz32(bits & -bits);
    if (store) bus.write(index, address, 4, registers[register], cycle);
    else registers[register] = bus.read(index, address, 4, cycle);
    cycle += 1 + Math.max(bus.wait, 0);
    address = (address + 4) | 0;
  }
  if (store && base === SP) registers[SP] = start;
  else if (store || !(list & (1 << base))) registers[base] = address;
  return cycle;
}

module.exports = { execute };
