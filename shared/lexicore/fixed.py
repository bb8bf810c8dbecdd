"""Fixed-point numbers with 15 fraction bits."""

from lexicore import const

ONE = const(32767)  # 1.0 as a table entry or a reward
UNIT = const(32768)  # 1.0 as a factor, so that multiplying by it changes nothing
NONE = const(-1)  # in place of an index: a tie, no answer, or no next state
