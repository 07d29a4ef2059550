// rp2040js's USB controller, with a host on the other end that opens the CDC serial port.
'use strict';

const { RPUSBController, USBCDC, createSetupPacket } = require('./library.cjs');
const { Borrowed } = require('./registers.cjs');

const ROM_END = 0x4000;
const SET_LINE_CODING = 0x20;
const LINE_CODING_1200_8N1 = Uint8Array.of(0xb0, 0x04, 0, 0, 0, 0, 8);
const CONTROL_TRANSFER_NANOS = 2e6;
const FRAME_NANOS = 1e6;
const SOF_RD = 0x48;
const INTR_DEV_SOF = 1 << 17;

class Usb extends Borrowed {
  constructor(chip) {
    super(new RPUSBController(chip, 'USB'));
    this.chip = chip;
    this.serial = chip.board.serial;
    this.connected = false;
    this.room = 0; // In the buffer that the device has offered for serial data
    this.controlData = null;
    this.frames = chip.clock.createAlarm(() => this.startFrame());
    this.cdc = new USBCDC(this.peripheral);
    this.cdc.onSerialData = (bytes) => this.serial.receive(bytes);
    this.cdc.onDeviceConnected = () =>
      this.later(() => {
        this.connected = true;
        this.frames.schedule(FRAME_NANOS);
        this.offer();
      });
    this.peripheral.onEndpointRead = (endpoint, size) => {
      if (endpoint === 0 && this.controlData) {
        this.peripheral.endpointReadDone(0, this.controlData);
        this.controlData = null;
      } else if (endpoint === this.cdc.outEndpoint) {
        this.room = size;
        this.offer();
      }
    };
  }

  /** TinyUSB counts these, to send what was written before the port was opened. */
  startFrame() {
    const { peripheral } = this;
    peripheral.sofFrameNumber++;
    peripheral.intRaw |= INTR_DEV_SOF;
    peripheral.checkInterrupts();
    this.frames.schedule(FRAME_NANOS);
  }

  read(offset) {
    if (offset === SOF_RD) {
      this.peripheral.intRaw &= ~INTR_DEV_SOF;
      this.peripheral.checkInterrupts();
    }
    return super.read(offset);
  }

  later(action) {
    this.chip.clock.createAlarm(action).schedule(CONTROL_TRANSFER_NANOS);
  }

  /** Passes on the host's waiting serial data, if the device can take some. */
  offer() {
    const { serial, room } = this;
    if (!this.connected || !room || !serial.unsent.length) return;
    this.room = 0;
    this.peripheral.endpointReadDone(this.cdc.outEndpoint, serial.unsent.subarray(0, room));
    serial.unsent = serial.unsent.subarray(room);
  }

  /** Sets 1200 baud and closes the port. */
  touch() {
    this.controlData = LINE_CODING_1200_8N1;
    this.peripheral.sendSetupPacket(
      createSetupPacket({
        dataDirection: 0,
        type: 1,
        recipient: 1,
        bRequest: SET_LINE_CODING,
        wValue: 0,
        wIndex: 0,
        wLength: this.controlData.length,
      }),
    );
    this.later(() => this.cdc.cdcSetControlLineState(0));
  }

  write(offset, value, alias) {
    // The boot ROM touches these registers only to become a USB drive.
    if (this.chip.cores[0].pc < ROM_END) this.chip.stop('bootsel');
    else super.write(offset, value, alias);
  }

  writeRam(offset, size, value) {
    for (let i = 0; i < size; i++) this.chip.usbDPRAM[offset + i] = value >> (8 * i);
    this.peripheral.DPRAMUpdated(offset & ~3, this.chip.usbDPRAMView.getUint32(offset & ~3, true));
  }
}

module.exports = { Usb };
