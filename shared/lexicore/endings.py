"""How a trial of `oneway` ends: where a move leads, if not to a state."""

from lexicore import const

GOAL = const(-1)
LOST = const(-2)

# After these two, the last step teaches nothing.
CAPPED = const(-3)  # the world's own time ran out
ABANDONED = const(-4)  # nobody knows whether the move was made
