"""Guards a user's rule while it plays, so that it gives one run everywhere or fails everywhere.

CPython, numba and MicroPython agree on integers of 31 bits and on indices within range. So the
host rewrites a rule to fail as soon as it leaves those. The twins and the simulator run that one
rewritten code. A board runs the source as written, and gets no request that its twin fails.
"""
