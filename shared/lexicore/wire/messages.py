"""The requests that a robot answers, and their payloads. Words are 16 bits, low byte first."""

from lexicore import const

PROTOCOL = const(1)

# Safe to repeat, and answered at any time
HELLO = const(1)  # -> protocol, name
DESCRIBE = const(2)  # offset word -> a chunk of JSON about the board
EXPLAIN = const(3)  # offset word -> a chunk of the last failure's message
BLINK = const(4)  # ->

# Carried out once each, in sequence. SETUP starts a new sequence.
SETUP = const(16)  # rows, columns, rule name -> the state's size in words
START = const(17)  # seed's low 15 bits, high 15 bits, stream: a word each ->
READ = const(18)  # offset word -> a chunk of the state
WRITE = const(19)  # offset word, a chunk of the state ->
CHECK = const(20)  # outcome -> fingerprint: 3 bytes
SAVE = const(21)  # ->
SPEAK = const(22)  # outcome, turn -> signal, meaning
LISTEN = const(23)  # outcome, signal -> guess + 1
STEP = const(24)  # reward word, what is seen -> choice
FINISH = const(25)  # reward word ->
GIVE_UP = const(26)  # ->
START_TRIAL = const(27)  # ->; this and the next two call the hooks of the user's program
SENSE = const(28)  # number of states -> state or ending word, reward word
PERFORM = const(29)  # action ->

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
