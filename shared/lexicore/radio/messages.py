"""The requests that only a robot on a radio answers."""

from lexicore import const

# Safe to repeat, and answered at any time
WORDS = const(8)  # offset -> a chunk of JSON: what the robot says and understands
JOIN = const(9)  # speaker to listener: ticket, settled -> admitted, settled

# Carried out once each, in sequence
EXPECT = const(40)  # host to listener: ticket ->
ACT = const(41)  # host to speaker: ORDER, the listener's address ->
REPORT = const(42)  # first turn -> progress, then meaning, signal and guess + 1 for each turn

TICKET_BYTES = const(4)
# Ticket; seconds that the listener's hooks may take; the channel's noise, pointing and generator
ORDER = "<4sHIB4H"
ORDER_BYTES = const(19)

# A report's progress. The bits above it count the requests that the speaker sent again.
PROGRESS_BITS = const(2)
PLAYING = const(0)
PLAYED = const(1)
BROKEN = const(2)  # the listener fell silent, or rebooted
LISTENER_FAILED = const(3)  # its EXPLAIN says why
REPORT_TURNS = const(9)
TURN_BYTES = const(3)
