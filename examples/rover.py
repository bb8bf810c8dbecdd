"""A program with hooks, to try without hardware:

    lexibot run oneway --world sensors --states 4 --actions 2 --on micropython \
        --program examples/rover.py

A file stands in for the track that the two robots share. On boards, `motor` would be the receiver's
pins, and `sense` would read the sender's sensors.
"""

# ruff: noqa: PTH123 (MicroPython has no pathlib)

TRACK = "../track.txt"
LENGTH = 4
BACK, FORWARD = range(2)

motor = {"speed": 0}


def position() -> int:
    with open(TRACK) as file:
        return int(file.read())


def drive_to(mark: int) -> None:
    with open(TRACK, "w") as file:
        file.write(str(mark))


def start_trial() -> None:
    drive_to(0)


def perform(action: int) -> None:
    motor["speed"] = 1 if action == FORWARD else -1
    drive_to(position() + motor["speed"])
    stop()


def stop() -> None:
    """The firmware calls this too: after an error, on Ctrl-C, and as a run begins and ends."""
    motor["speed"] = 0


def sense() -> "int | str":
    mark = position()
    if mark < 0:
        return "lost"
    return "goal" if mark == LENGTH else mark
