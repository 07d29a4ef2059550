// The parts taken from rp2040js. It is installed outside this folder, at the path in $RP2040JS.
import { pathToFileURL } from 'node:url';

const load = (file) => import(pathToFileURL(`${process.env.RP2040JS}/dist/esm/${file}.js`));

export const { USBCDC, createSetupPacket, RPUSBController } = await load('index');
export const { Interpolator } = await load('interpolator');
export const { RPADC } = await load('peripherals/adc');
export const { RPClocks } = await load('peripherals/clocks');
export const { RPPLL } = await load('peripherals/pll');
export const { RP2040RTC } = await load('peripherals/rtc');
export const { RP2040SysInfo } = await load('peripherals/sysinfo');
export const { RPTBMAN } = await load('peripherals/tbman');
export const { RPTimer } = await load('peripherals/timer');
export const { RPWatchdog } = await load('peripherals/watchdog');
export const { RPXOSC } = await load('peripherals/xosc');
