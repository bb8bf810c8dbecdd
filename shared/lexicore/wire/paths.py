"""The files on a board that Lexibot knows by name, for both the host and the firmware."""

from lexicore import const

MAIN = "main.py"
CONFIG = "lexibot.json"  # the robot's name, build and set-up
PROGRAM = "program.py"
TABLES = "lexibot.tables"
MANIFEST = "lexibot.files"  # the digests of what `flash` wrote
STAGE = "lexibot.new"  # holds new files until all have arrived
BACKUP = "lexibot.backup"  # holds a numbered folder for each flash that displaced a user's file

SLOTS = ("lexibot.a", "lexibot.b")  # a micro:bit's tables, in one or the other
SLOT_BYTES = const(3500)
