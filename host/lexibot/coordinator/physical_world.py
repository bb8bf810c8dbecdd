"""Connects a run to a world outside Lexibot, in which a move is never made twice."""

from collections import deque
from collections.abc import Sequence

from lexibot.coordinator.seat import Seat
from lexibot.coordinator.team import prepare_trial
from lexibot.games.experiment import Experiment
from lexibot.links import program
from lexibot.runlog.rows import FaultKind, OnFault
from lexibot.runlog.writer import LogWriter
from lexibot.worlds.live import Backend, Observation
from lexibot.worlds.outside import SENSORS, LiveWorldSpec
from lexicore.endings import ABANDONED
from lexicore.games.roles import Playable


def needs_programs(experiment: Experiment) -> bool:
    """Tell whether the robots' own programs must sense, move or make signals."""
    world = experiment.world
    if isinstance(world, LiveWorldSpec) and (
        world.origin == SENSORS or world.backend().moves_receiver
    ):
        return True
    return any(experiment.needed_hooks(0))


def reach_world(
    experiment: Experiment, game: Playable, seats: Sequence[Seat], log: LogWriter, on_fault: OnFault
) -> None:
    """Give the game's world its backend, unless it is a table."""
    world = experiment.world
    if not isinstance(world, LiveWorldSpec):
        return
    backend: Backend
    if world.origin == SENSORS:
        backend = _Driven(_Sensors(seats[0], world.states), seats[1])
    elif world.backend().moves_receiver:
        backend = _Driven(world.backend(), seats[1])
    else:
        backend = world.backend()
    # In a world that is not physical, an interrupted trial is played again from its seed.
    if isinstance(backend, _Driven) or world.backend().physical:
        backend = _Journalled(backend, log, on_fault, not experiment.physical_signals)
    experiment.connect_world(game, backend)


class _Sensors:
    """The world as the sender's program reports it. Looking twice does no harm."""

    def __init__(self, sender: Seat, states: int) -> None:
        sender.program.require(sender.name, "sense", "be this world's sender")
        self._sender = sender
        self._states = states

    def begin(self, seed: int) -> Observation:
        prepare_trial(self._sender)
        return self._sense()

    def move(self, action: int) -> Observation:
        return self._sense()

    def _sense(self) -> Observation:
        return self._sender.call_hook(program.sense_state, self._states)


class _Driven:
    """The receiver's program makes each move, and then the observer says where it led."""

    def __init__(self, observer: Backend, receiver: Seat) -> None:
        receiver.program.require(receiver.name, "perform", "be this world's receiver")
        self._observer = observer
        self._receiver = receiver

    def begin(self, seed: int) -> Observation:
        prepare_trial(self._receiver)
        return self._observer.begin(seed)

    def move(self, action: int) -> Observation:
        seat = self._receiver
        asked = False

        def perform() -> bool:
            """A repeated frame is answered from memory, which a restored robot has lost."""
            nonlocal asked
            if asked:
                return False
            asked = True
            program.perform(seat.connection, action)
            return True

        if seat.persist(perform):
            seat.pass_on_prints()
            return self._observer.move(action)
        seat.fault(FaultKind.ABANDONED, f"it may or may not have performed action {action}")
        return ABANDONED, 0


class _Journalled:
    """Notes each move in the log before it is made.

    A resumed run takes the robots through the noted steps without moving anything, and abandons
    the trial at the last.
    """

    def __init__(
        self, backend: Backend, log: LogWriter, on_fault: OnFault, repeatable: bool
    ) -> None:
        self._backend = backend
        self._log = log
        self._on_fault = on_fault
        noted = log.noted_steps() if log.begun else []
        if not repeatable:  # other signals would be heard, and so other actions chosen
            del noted[1:]
        self._to_replay = deque([*noted, (ABANDONED, 0)] if noted else [])
        self._seen: Observation = (0, 0)

    def begin(self, seed: int) -> Observation:
        self._seen = self._to_replay.popleft() if self._to_replay else self._backend.begin(seed)
        return self._seen

    def move(self, action: int) -> Observation:
        if len(self._to_replay) == 1:
            self._on_fault(
                "", FaultKind.ABANDONED, f"the run stopped while action {action} was under way"
            )
        if self._to_replay:
            return self._to_replay.popleft()
        self._log.note_step(*self._seen)
        self._seen = self._backend.move(action)
        return self._seen
