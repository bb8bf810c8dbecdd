// node runner.mjs PARTS SETUP: emulated Picos that share one clock and one air.
// PARTS holds rp2040js and the boot ROM. SETUP is JSON: {seed, acoustics, boards: [{image, port}]}.
// An image is a UF2 file or a snapshot; a port is the file descriptor of the board's USB serial.
// Each line on stdin is a JSON array that calls one of COMMANDS, and is answered by one on stdout.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import readline from 'node:readline';
import tty from 'node:tty';

const parts = process.argv[2];
const setup = JSON.parse(process.argv[3]);
const { GPIOPinState, Simulator, USBCDC } = createRequire(`${parts}/`)('rp2040js');

const FLASH_START = 0x10000000;
const FLASH_SIZE = 2 << 20;
const WATCHDOG = 0x40058;
const ROM_FUNCTION_TABLE = 0x14;
const UF2_BLOCK = 512;
const BUZZER_PIN = 15;
const ADC_MAX = 4095;

// Times are in nanoseconds.
const MS = 1e6;
const CYCLE = 8; // 125 MHz
const SLICE = MS / 4; // each board runs this long in its turn
const SOUND_DELAY = 2 * SLICE; // so a listener hears only what every board has already played
const SILENCE = 5 * MS; // a buzzer that rests this long has ended its tone
const MID_TONE = 10 * MS;
const NAP = 10 * MS; // of the process, while every board sleeps
const RESERVE = 2 * MS; // of lag, kept while napping, so that a request is served at once
const MAX_LAG = 2 * NAP; // time lost beyond this stays lost: catching up would rush the boards
const WRITE_TIMEOUT = 500 * MS; // MicroPython's, after which it drops what nobody reads

const bootrom = new Uint8Array(fs.readFileSync(`${parts}/bootrom.bin`));
const acoustics = setup.acoustics;
const tones = [];
let now = 0;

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

function romFunction(code) {
  const rom = Buffer.from(bootrom);
  let entry = rom.readUInt16LE(ROM_FUNCTION_TABLE);
  while (rom.toString('latin1', entry, entry + 2) !== code) entry += 4;
  return rom.readUInt16LE(entry + 2) & ~1;
}

const ERASE = romFunction('RE');
const PROGRAM = romFunction('RP');

// The emulator has no flash controller, so the ROM's erase and program calls are served here.
function serveFlashCall(chip) {
  const { core } = chip;
  const [address, second, length] = core.registers;
  if (core.PC === ERASE) chip.flash.fill(255, address, address + second);
  else for (let i = 0; i < length; i++) chip.flash[address + i] &= chip.readUint8(second + i);
  core.PC = core.LR & ~1;
}

// Mulberry32, since Math.random takes no seed. The result is never 0.
let randomState = setup.seed;
function uniform() {
  randomState = (randomState + 0x6d2b79f5) | 0;
  let bits = Math.imul(randomState ^ (randomState >>> 15), randomState | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return (((bits ^ (bits >>> 14)) >>> 0) + 1) / 2 ** 32;
}

function microphoneReading(time) {
  const { noise, loudness, bias, microphones } = acoustics;
  const sound = boards.filter(({ buzzer }) => buzzer.wasHigh(time - SOUND_DELAY)).length;
  const gaussian = Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const reading = bias + loudness * ((microphones ? sound : 0) + noise * gaussian);
  return Math.max(0, Math.min(ADC_MAX, Math.round(reading)));
}

class Buzzer {
  edges = [{ time: -Infinity, high: false }];
  tone = { end: -Infinity };

  constructor(board) {
    this.board = board;
  }

  drive(time, high) {
    if (high === this.edges.at(-1).high) return;
    while (this.edges[1]?.time < now - SOUND_DELAY) this.edges.shift();
    this.edges.push({ time, high });
    if (time - this.tone.end > SILENCE) {
      this.tone = { board: this.board, start: time, halfCycles: -1 };
    }
    this.tone.end = time;
    if (++this.tone.halfCycles === 2) tones.push(this.tone); // a lone click is no tone
  }

  wasHigh(time) {
    return this.edges.findLast((edge) => edge.time <= time)?.high;
  }

  get sounding() {
    return now - this.tone.end < SILENCE && this.tone.halfCycles >= 2;
  }
}

class Port {
  input = [];
  output = Buffer.alloc(0);
  lastWrite = 0;

  constructor(descriptor) {
    this.descriptor = descriptor;
    new tty.ReadStream(descriptor).on('data', (bytes) => {
      this.input.push(...bytes);
      wake();
    });
  }

  write(bytes) {
    this.output = Buffer.concat([this.output, bytes]);
    this.flush();
  }

  // Never blocks: one port that nobody reads must not stop the room.
  flush() {
    if (!this.output.length) return;
    try {
      this.output = this.output.subarray(fs.writeSync(this.descriptor, this.output));
      this.lastWrite = now;
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
      if (now - this.lastWrite > WRITE_TIMEOUT) this.output = Buffer.alloc(0);
    }
  }
}

class Board {
  cutInMidTone = false;

  constructor({ image, port }, index) {
    this.port = new Port(port);
    this.buzzer = new Buzzer(index);
    this.powerOn(readImage(image));
  }

  powerOn(flash) {
    const { rp2040: chip, clock } = new Simulator();
    const usb = new USBCDC(chip.usbCtrl);
    Object.assign(this, { chip, clock, usb, poweredAt: now, connected: false, resetting: false });
    chip.logger = { debug() {}, info() {}, warn() {}, error() {} };
    chip.loadBootrom(new Uint32Array(bootrom.buffer));
    chip.flash.set(flash);
    chip.core.PC = FLASH_START;
    chip.peripherals[WATCHDOG].onWatchdogTrigger = () => (this.resetting = true);
    usb.onDeviceConnected = () => (this.connected = true);
    usb.onSerialData = (bytes) => this.port.write(bytes);
    chip.gpio[BUZZER_PIN].addListener((state) =>
      this.buzzer.drive(this.poweredAt + clock.nanos, state === GPIOPinState.High),
    );
    const convert = chip.adc.onADCRead;
    chip.adc.onADCRead = (channel) => {
      chip.adc.channelValues[0] = microphoneReading(this.poweredAt + clock.nanos);
      convert(channel);
    };
  }

  powerCut() {
    this.buzzer.drive(now, false);
    this.powerOn(this.chip.flash);
  }

  // Returns whether the board did anything but sleep.
  runSlice() {
    if (this.cutInMidTone && this.buzzer.sounding && now - this.buzzer.tone.start >= MID_TONE) {
      this.cutInMidTone = false;
      this.resetting = true;
    }
    if (this.resetting) this.powerCut();
    const { chip, clock, usb, port } = this;
    const { core } = chip;
    port.flush();
    while (this.connected && port.input.length && !usb.txFIFO.full) {
      usb.sendSerialByte(port.input.shift());
    }
    const end = now + SLICE - this.poweredAt;
    const cyclesBefore = core.cycles;
    while (clock.nanos < end && !this.resetting) {
      if (core.waiting) {
        const untilAlarm = clock.nextAlarm ? clock.nanosToNextAlarm : Infinity;
        clock.tick(Math.min(untilAlarm, end - clock.nanos));
      } else {
        if (core.PC === ERASE || core.PC === PROGRAM) serveFlashCall(chip);
        clock.tick(core.executeInstruction() * CYCLE);
      }
    }
    return core.cycles !== cyclesBefore;
  }
}

const boards = setup.boards.map((board, index) => new Board(board, index));

const COMMANDS = {
  adjust: (changes) => Object.assign(acoustics, changes),
  sounding: () => boards.flatMap(({ buzzer }, index) => (buzzer.sounding ? [index] : [])),
  tones: () =>
    tones.map(({ board, start, end, halfCycles }) => {
      const seconds = (end - start) / 1e9;
      return [board, start / 1e9, end / 1e9, halfCycles / 2 / seconds];
    }),
  isHigh: (board, pin) => boards[board].chip.gpio[pin].value === GPIOPinState.High,
  powerCut: (board) => boards[board].powerCut(),
  cutInMidTone: (board) => (boards[board].cutInMidTone = true),
  snapshot: (board, path) =>
    fs.writeFileSync(path, boards[board].chip.flash.subarray(0, FLASH_SIZE)),
};

let lag = 0; // how far the room's clock is behind the wall's; never negative
let lastStep = performance.now();
let nap = null;

function step() {
  const wall = performance.now();
  lag = Math.min(MAX_LAG, lag + (wall - lastStep) * MS);
  lastStep = wall;
  while (lag >= SLICE) {
    let busy = false;
    for (const board of boards) busy = board.runSlice() || busy;
    now += SLICE;
    lag -= SLICE;
    if (busy) return setImmediate(step);
    if (lag < RESERVE) break;
  }
  nap = setTimeout(wake, NAP / MS);
}

function wake() {
  if (!nap) return;
  clearTimeout(nap);
  nap = null;
  step();
}

readline
  .createInterface(process.stdin)
  .on('line', (line) => {
    const [name, ...parameters] = JSON.parse(line);
    console.log(JSON.stringify(COMMANDS[name](...parameters) ?? null));
  })
  .on('close', () => process.exit());
process.on('SIGUSR2', () => boards.forEach((board) => board.powerCut()));
step();
