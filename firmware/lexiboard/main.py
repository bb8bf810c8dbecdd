"""Runs at boot. A board compiles this file each time, so the work is done elsewhere."""

from lexiboard.serve import serve

serve()
