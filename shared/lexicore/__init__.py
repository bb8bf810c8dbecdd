"""The core that boards, virtual robots and the compiled simulator all run.

Integers in, integers out: no ports, clocks, files or floats. Every value stays within 31 bits,
beyond which MicroPython on a 32-bit board allocates.
"""

# Boards have no `typing`; type checkers take any name spelled like this to be true.
TYPE_CHECKING = False


def const(value: int) -> int:
    """Mark a constant. MicroPython's compiler folds the call by its name alone."""
    return value
