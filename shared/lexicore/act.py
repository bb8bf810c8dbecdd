"""An act of `lexicon` between two robots, which may be local, distant or compiled."""

from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from lexicore.games.roles import ActLog, Medium, Talker


def act(speaker: "Talker", listener: "Talker", medium: "Medium", log: "ActLog") -> None:
    """The speaker sends as many meanings as there are, and both learn after each."""
    for turn in range(speaker.meanings):
        signal = speaker.speak(turn)
        deliver(speaker, listener, signal, speaker.meaning, medium, log)


def missed(medium: "Medium", heard: int) -> bool:
    """Whether no signal arrived. The simulator drops the test for a medium that misses none."""
    return heard == NONE


def deliver(
    speaker: "Talker",
    listener: "Talker",
    signal: int,
    meaning: int,
    medium: "Medium",
    log: "ActLog",
) -> None:
    """Finish an exchange that succeeds if the listener takes the signal for this meaning."""
    heard = medium.carry(signal)
    guess = NONE
    if missed(medium, heard):  # the listener does not know that it was spoken to
        speaker.after_speaking(False)
    else:
        guess = listener.listen(heard)
        if guess == meaning:  # one branch for both lets compiled code run ahead of the guess
            speaker.after_speaking(True)
            listener.after_listening(True, NONE)
        else:
            speaker.after_speaking(False)
            listener.after_listening(False, meaning if medium.pointing else NONE)
    log.exchange(meaning, signal, heard, guess)
