"""The firmware: the core's robot on a board, or on desktop MicroPython."""
