"""Runs at boot. A board compiles this file each time, so the work is done elsewhere."""

from lexiboard.hardware import pack_heap

pack_heap(True)

from lexiboard.serve import serve  # noqa: E402

serve()
