"""The requests that a robot answers: fields -> the reply's fields. `fields` says where each is."""

from lexicore import const

# Safe to repeat, and answered at any time
HELLO = const(1)  # -> protocol, name
DESCRIBE = const(2)  # offset -> a chunk of JSON about the board
EXPLAIN = const(3)  # offset -> a chunk of the last failure's message
BLINK = const(4)  # ->

# Carried out once each, in sequence. SETUP starts a new sequence.
SETUP = const(16)  # rows, columns, rule -> the state's size in words
START = const(17)  # the seed's low 15 bits, its high 15 bits, stream ->
READ = const(18)  # offset -> a chunk of the state
WRITE = const(19)  # offset, a chunk of the state ->
CHECK = const(20)  # outcome -> fingerprint: 3 bytes
SAVE = const(21)  # ->
SPEAK = const(22)  # outcome, turn -> signal, meaning
LISTEN = const(23)  # outcome, signal -> guess + 1
STEP = const(24)  # reward, seen -> choice
FINISH = const(25)  # reward ->
GIVE_UP = const(26)  # ->
START_TRIAL = const(27)  # ->; this and the next two call the hooks of the user's program
SENSE = const(28)  # number of states -> state or ending word, reward word
PERFORM = const(29)  # action ->

PROTOCOL = const(1)
MAX_FRAME = const(32)
MAX_PAYLOAD = const(28)
MAX_SIZE = const(64)  # rows or columns of a table
CHUNK_WORDS = const(13)

# A reply's kind is its request's, with these bits.
REPLY = const(0x80)
PROBLEM = const(0x40)  # the payload is one of:
OUT_OF_STEP = const(0)  # not the next request of a sequence; the robot has rebooted, say
FAILED = const(1)  # EXPLAIN says why

# How a player's previous exchange ended; it rides on the next request.
NO_OUTCOME = const(0)
SPOKE = const(1)  # + 1 if it won
HEARD = const(3)  # + 1 if it won
POINTED = const(5)  # + the meaning

HOOKS = ("start_trial", "sense", "perform", "show_success", "loop")  # that a program may define
