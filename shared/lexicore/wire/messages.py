"""The requests that a robot answers: fields -> the reply's fields. `fields` says where each is."""

from lexicore import const

# Safe to repeat, and answered at any time
HELLO = const(1)  # -> protocol, name
DESCRIBE = const(2)  # offset -> a chunk of JSON about the board
EXPLAIN = const(3)  # offset -> a chunk of the last failure's message
BLINK = const(4)  # ->
STOP = const(5)  # whether the run is over ->; calls the hook of a robot with a program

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
SAY = const(30)  # outcome, topic -> signal
NAMES = const(31)  # a chunk of the meanings' names, a line each, for the next SAVE ->

# Also in sequence, and only for a robot with a program, whose hooks they call
START_TRIAL = const(27)  # ->
SENSE = const(28)  # number of states -> state or ending word, reward word
PERFORM = const(29)  # action ->
EMIT = const(32)  # signal ->
DETECT = const(33)  # number of signals -> 1, sent before the hook runs; once it has run, 0
DETECTED = const(34)  # -> signal + 1; 0 if none was heard
SENSE_MEANING = const(35)  # number of meanings -> meaning
PRINTS = const(36)  # -> the next chunk of what the program has printed

PROTOCOL = const(2)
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
