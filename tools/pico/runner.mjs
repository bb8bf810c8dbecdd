// node runner.mjs PARTS IMAGE SNAPSHOT: an emulated Pico whose USB serial port is stdin and stdout.
// PARTS holds rp2040js and the boot ROM. IMAGE is a UF2 file, or an earlier SNAPSHOT.
// SIGUSR2 cuts and restores the power; SIGHUP writes the flash memory to SNAPSHOT.
import fs from 'node:fs';
import { createRequire } from 'node:module';

const [parts, imagePath, snapshotPath] = process.argv.slice(2);
const { Simulator, USBCDC } = createRequire(`${parts}/`)('rp2040js');

const FLASH_START = 0x10000000;
const FLASH_SIZE = 2 << 20;
const WATCHDOG = 0x40058;
const ROM_FUNCTION_TABLE = 0x14;
const UF2_BLOCK = 512;
const NANOS_PER_CYCLE = 8; // 125 MHz
const SLICE = 20000; // instructions between two looks at stdin
const IDLE_SLEEPS = 3;

const bootrom = new Uint8Array(fs.readFileSync(`${parts}/bootrom.bin`));

function readImage(path) {
  const image = fs.readFileSync(path);
  if (image.toString('latin1', 0, 4) !== 'UF2\n') return image;
  const flash = new Uint8Array(FLASH_SIZE).fill(255);
  for (let at = 0; at < image.length; at += UF2_BLOCK) {
    const payload = image.subarray(at + 32, at + 32 + image.readUInt32LE(at + 16));
    flash.set(payload, image.readUInt32LE(at + 12) - FLASH_START);
  }
  return flash;
}

function romFunction(chip, code) {
  let entry = chip.readUint16(ROM_FUNCTION_TABLE);
  while (String.fromCharCode(bootrom[entry], bootrom[entry + 1]) !== code) entry += 4;
  return chip.readUint16(entry + 2) & ~1;
}

function powerOn(flash) {
  const { rp2040: chip, clock } = new Simulator();
  const usb = new USBCDC(chip.usbCtrl);
  chip.logger = { debug() {}, info() {}, warn() {}, error() {} };
  chip.loadBootrom(new Uint32Array(bootrom.buffer));
  chip.flash.set(flash);
  chip.core.PC = FLASH_START;
  const [erase, program] = ['RE', 'RP'].map((code) => romFunction(chip, code));
  const board = { chip, clock, usb, erase, program, input: [], connected: false, resetting: false };
  chip.peripherals[WATCHDOG].onWatchdogTrigger = () => (board.resetting = true);
  usb.onDeviceConnected = () => (board.connected = true);
  usb.onSerialData = (bytes) => process.stdout.write(Buffer.from(bytes));
  return board;
}

// The emulator has no flash controller, so the ROM's erase and program calls are served here.
function serveFlashCall({ chip, erase }) {
  const { core } = chip;
  const [address, second, length] = core.registers;
  if (core.PC === erase) chip.flash.fill(255, address, address + second);
  else for (let i = 0; i < length; i++) chip.flash[address + i] &= chip.readUint8(second + i);
  core.PC = core.LR & ~1;
}

// Returns whether the board has nothing to do.
function runSlice(board) {
  const { chip, clock, usb, input, erase, program } = board;
  const { core } = chip;
  while (board.connected && input.length && !usb.txFIFO.full) usb.sendSerialByte(input.shift());
  let sleeps = 0;
  for (let i = 0; i < SLICE && sleeps < IDLE_SLEEPS && !board.resetting; i++) {
    if (core.waiting) {
      clock.tick(clock.nanosToNextAlarm);
      sleeps++;
    } else {
      if (core.PC === erase || core.PC === program) serveFlashCall(board);
      clock.tick(core.executeInstruction() * NANOS_PER_CYCLE);
    }
  }
  return sleeps === IDLE_SLEEPS && !input.length;
}

let board = powerOn(readImage(imagePath));
process.stdin.on('data', (bytes) => board.input.push(...bytes));
process.stdin.on('end', () => process.exit()).on('error', () => process.exit());
process.on('SIGUSR2', () => (board.resetting = true));
process.on('SIGHUP', () => {
  fs.writeFileSync(`${snapshotPath}.new`, board.chip.flash.subarray(0, FLASH_SIZE));
  fs.renameSync(`${snapshotPath}.new`, snapshotPath);
});

(function step() {
  if (board.resetting) board = powerOn(board.chip.flash);
  if (runSlice(board)) setTimeout(step, 1);
  else setImmediate(step);
})();
