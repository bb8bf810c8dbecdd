"""Where things are in the nRF52833, and in the one release of MicroPython that is emulated."""

FLASH_BYTES = 0x80000
PAGE = 0x1000
FACTORY = 0x10000000  # the factory's registers, and after them the user's
GEOMETRY = 0x10000010  # the size of a page, and their number
RAM = 0x20000000
RAM_BYTES = 0x20000
FLASH_CONTROLLER = 0x4001E000
ERASE_PAGE = 0x508  # a register of that controller

RELEASE = "2.1.2"
DIGEST = "bfc6e4d817a1"  # how the SHA-256 of all that lies below FILES starts
FILES = 0x6D000
FILES_END = 0x73000
INITIAL_DATA = 0x29C6C  # three words: where the variables' values are, and where they go
FONT = 0x61D07  # five bytes for each character from the space on
MAIN = 0x2E9A1  # mp_main
RAISE_INTERRUPT = 0x2E829  # mp_sched_keyboard_interrupt

# The drivers' functions
SERIAL_WRITE = 0x1F120
SERIAL_READABLE = 0x50F02
SERIAL_READ = 0x25AE0
SET_INTERRUPT = 0x1F09C
BACKGROUND = 0x4D91C
IDLE = 0x4D930
MICROSECONDS = 0x4D9CA
MILLISECONDS = 0x4D9D2
RANDOM = 0x4D97A
RESET = 0x4D93A
SET_PIXEL = 0x1EB10
FIND_GLYPH = 0x4D962
SET_PERIOD = 0x1EC98
# Clearing the display, setting a pin's level, setting up the UART and erasing the data log
IGNORED = (0x1EAE4, 0x1ECF8, 0x1E9C8, 0x1EBFC)
