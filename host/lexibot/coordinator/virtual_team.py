"""Virtual robots that are the game's own agents."""

from collections.abc import Callable, Sequence

from lexibot.games.experiment import Experiment
from lexibot.games.rounds import Exchange, Team
from lexibot.links.virtual import VirtualLink
from lexibot.runlog.rows import Participant
from lexicore.games.roles import Playable


class VirtualTeam(Team):
    """Plays with no frames and no twins: a twin would be the same code in the same process.

    It answers the conductor as a `SeatedTeam` does, but has nobody to bring in step or to stop.
    """

    seats = ()
    latency = None
    followed = False

    def __init__(
        self,
        experiment: Experiment,
        game: Playable,
        on_exchange: Callable[[Exchange], None],
        keep: Callable[[Sequence[Exchange]], None],
    ) -> None:
        super().__init__(game, keep, on_exchange)
        self._names = experiment.robot_names

    def introduce(self) -> list[Participant]:
        return [Participant(name, VirtualLink.address, {}) for name in self._names]

    def enrol(self) -> None:
        pass

    def close(self) -> None:
        pass

    def finish(self) -> list[bytes]:
        return [agent.table.cells.tobytes() for agent in self.game.agents()]
