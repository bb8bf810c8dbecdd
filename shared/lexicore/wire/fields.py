"""Where each field starts in a frame. A field is a byte, or a word: 16 bits, low byte first.

`lexibot flash` folds these names into the code that uses them, so they cost a board nothing.
"""

from lexicore import const

KIND = const(0)
SEQUENCE = const(1)
PAYLOAD = const(2)

# In requests; the fields of a group go together.
ARGUMENT = const(2)  # of a request that has only one

OUTCOME = const(2)
TURN = const(3)
SIGNAL = const(3)
TOPIC = const(3)  # the meaning to speak of

REWARD = const(2)  # word
SEEN = const(4)

OFFSET = const(2)  # word
CHUNK = const(4)

ROWS = const(2)
COLUMNS = const(3)
RULE = const(4)

SEED_LOW = const(2)  # word
SEED_HIGH = const(4)  # word
STREAM = const(6)  # word

# In replies
ANSWER = const(2)
MEANING = const(3)
NAME = const(3)
