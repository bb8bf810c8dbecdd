"""The core that boards, virtual robots and the compiled simulator all run.

It has no ports, clocks or files, and learns with integers only. Every value stays within 31 bits,
beyond which MicroPython on a 32-bit board allocates.

An object keeps all that it remembers in attributes that `__init__` makes: integers, `array("h")`,
`array("i")` and other such objects. `state.State` walks them to save, restore and compare the
object, and the simulator lays them out as a struct. A class can list exceptions by name:

- `FIXED` integers never change once the object is built, such as a table's size. They are not
  saved, and the simulator compiles them in as constants.
- `VARYING` arrays and lists have a length that differs between runs, such as one entry for each
  robot. The simulator does not compile that length in, so one compilation serves every team.
- `UNSAVED` attributes are left out of the state, because they are constant, are rebuilt before
  each use, or have a state of their own.
"""

# Boards have no `typing`; type checkers take any name spelled like this to be true.
TYPE_CHECKING = False


def const(value: int) -> int:
    """Mark a constant. MicroPython's compiler folds the call by its name alone."""
    return value
