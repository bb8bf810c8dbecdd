"""The asking end of the protocol: stand-ins that let `act` and `trial` play distant robots."""

from struct import pack

from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE
from lexicore.wire import messages as m

if TYPE_CHECKING:
    from lexicore.games.roles import Ask


class RemotePlayer:
    """An outcome waits for the robot's next request, so an exchange costs two round trips."""

    def __init__(self, ask: "Ask", meanings: int) -> None:
        self.ask = ask
        self.meanings = meanings
        self.meaning = 0
        self.outcome = m.NO_OUTCOME

    def speak(self, turn: int) -> int:
        signal, self.meaning = self.ask(m.SPEAK, bytes((self.take_outcome(), turn)))
        return signal

    def listen(self, signal: int) -> int:
        return self.ask(m.LISTEN, bytes((self.take_outcome(), signal)))[0] - 1

    def after_speaking(self, won: bool) -> None:
        self.outcome = m.SPOKE + won

    def after_listening(self, won: bool, pointed_at: int) -> None:
        self.outcome = m.HEARD + won if pointed_at == NONE else m.POINTED + pointed_at

    def check(self) -> bytes:
        """Deliver the last outcome; return the robot's fingerprint."""
        return self.ask(m.CHECK, bytes((self.take_outcome(),)))

    def take_outcome(self) -> int:
        outcome = self.outcome
        self.outcome = m.NO_OUTCOME
        return outcome


class RemoteLearner:
    def __init__(self, ask: "Ask") -> None:
        self.ask = ask

    def step(self, seen: int, reward: int) -> int:
        return self.ask(m.STEP, pack("<hB", reward, seen))[0]

    def finish(self, reward: int) -> None:
        self.ask(m.FINISH, pack("<h", reward))

    def give_up(self) -> None:
        self.ask(m.GIVE_UP)

    def check(self) -> bytes:
        """Return the robot's fingerprint."""
        return self.ask(m.CHECK, bytes((m.NO_OUTCOME,)))
