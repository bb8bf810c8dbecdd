"""What differs between boards: how each shows on USB, and which MicroPython it needs."""

from typing import Literal, NamedTuple

Version = tuple[int, int]
Connector = Literal["a cable", "Wi-Fi", "ESP-NOW"]

UF2_STEPS = (
    "hold BOOTSEL while plugging it in, and copy its .uf2 file from micropython.org/download"
    " to the drive that appears"
)
MPFLASH_STEPS = "`pip install mpflash`, then `mpflash flash --serial {port} --board {board}`"
ESP32_STEPS = MPFLASH_STEPS.replace("{board}", "ESP32_GENERIC") + " (append _S2, _S3, _C3 or _C6)"
MAKERS_STEPS = "follow the steps on its page at micropython.org/download"
HEX_STEPS = (
    "run `lexibot flash --hex lexibot.hex` and drag that file onto the MICROBIT drive,"
    " which erases the board's program"
)
V1_SERIALS = ("9900", "9901")  # a micro:bit's serial number starts with its model's


class Kind(NamedTuple):
    """What a USB id says about a device."""

    name: str
    steps: str  # that put MicroPython on it
    micropython: bool = False  # its USB id is MicroPython's own
    shared: bool = False  # unrelated devices have its USB id too


PICO = Kind("Pico", UF2_STEPS, micropython=True)
BARE_PICO = Kind("Pico without MicroPython", UF2_STEPS)
BOOTSEL = Kind("Pico in BOOTSEL mode", "copy its .uf2 file from micropython.org/download to {port}")
MICROBIT = Kind("micro:bit", HEX_STEPS, micropython=True)
MICROBIT_V1 = Kind("micro:bit v1", "")
UNKNOWN = Kind(
    "serial port",
    f"on a Pico, {UF2_STEPS}; on an ESP32, {ESP32_STEPS}; on a micro:bit, {HEX_STEPS}",
)
OTHER_MICROPYTHON = UNKNOWN._replace(name="MicroPython board", micropython=True)

KINDS = {
    (0x2E8A, 0x0005): PICO,
    (0x2E8A, 0x0009): BARE_PICO,
    (0x2E8A, 0x000A): BARE_PICO,
    (0x1FFB, 0x2043): Kind("Pololu 3pi+", MAKERS_STEPS, micropython=True),
    (0x2341, 0x056B): Kind("Arduino Nano ESP32", MAKERS_STEPS, micropython=True),
    (0x303A, 0x80D1): Kind("Unexpected Maker ESP32", MAKERS_STEPS, micropython=True),
    (0x303A, 0x4001): Kind("ESP32", ESP32_STEPS, micropython=True),
    (0x303A, 0x1001): Kind("ESP32 (USB-Serial/JTAG)", ESP32_STEPS, shared=True),
    (0x10C4, 0xEA60): Kind("CP210x bridge", ESP32_STEPS, shared=True),
    (0x1A86, 0x7523): Kind("CH340 bridge", ESP32_STEPS, shared=True),
    (0x1A86, 0x55D3): Kind("CH343 bridge", ESP32_STEPS, shared=True),
    (0x1A86, 0x55D4): Kind("CH9102 bridge", ESP32_STEPS, shared=True),
    (0x0403, 0x6001): Kind("FTDI bridge", ESP32_STEPS, shared=True),
    (0x0403, 0x6010): Kind("FTDI bridge", ESP32_STEPS, shared=True),
    (0x0403, 0x6015): Kind("FTDI bridge", ESP32_STEPS, shared=True),
    (0x0D28, 0x0204): MICROBIT,
}


class Family(NamedTuple):
    """Boards with one kind of chip."""

    name: str
    chip: str  # as MicroPython names it, without hyphens
    oldest: dict[Connector, Version]  # MicroPython, for each way to connect that the chip has


# The first that matches counts. 1.21 brought `espnow`, and the switch for Wi-Fi's power saving.
FAMILIES = (
    Family("Pico, Pico W", "RP2040", {"a cable": (1, 20), "Wi-Fi": (1, 21)}),
    Family("Pico 2", "RP2350", {"a cable": (1, 24), "Wi-Fi": (1, 25)}),
    Family("ESP32-C6", "ESP32C6", {"a cable": (1, 24), "Wi-Fi": (1, 24), "ESP-NOW": (1, 24)}),
    Family("ESP32, S2, S3, C3", "", {"a cable": (1, 20), "Wi-Fi": (1, 21), "ESP-NOW": (1, 21)}),
)


def family_of(machine: str) -> Family:
    """By the board's `sys.implementation._machine`. One that we do not know goes as an ESP32."""
    return next(family for family in FAMILIES if family.chip in machine.replace("-", "").upper())
