"""A swarm with no host, as desktop MicroPython processes on this computer."""

import math
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Self, Unpack

from msgspec import Meta
from msgspec.structs import replace

from lexibot.benches.listen import follow
from lexibot.benches.processes import MAX_PROCESSES
from lexibot.benches.room import Room
from lexibot.boards.radio_setup import hostless_game
from lexibot.errors import BadInput, LexibotError
from lexibot.inputs.prepare import Source, prepare, resolve
from lexibot.links import LinkLost
from lexibot.links.connection import Connection
from lexibot.links.serial import SerialLink
from lexibot.radio.heard import Heard
from lexibot.radio.keys import new_key, passing_team
from lexibot.settings.declarations import declarations, unknown
from lexibot.settings.games import Lexicon
from lexibot.settings.hostless import HOSTLESS_SETTINGS
from lexibot.settings.keywords import SettingKeywords
from lexibot.settings.where import Where
from lexibot.util.micropython import find_micropython

PACE = 0.5  # a board's own 0.06 s is too quick to watch
MAX_PACE = 60
START_SECONDS = 30.0
_ROBOTS = declarations(Lexicon)["robots"]._replace(
    annotation=Annotated[int, Meta(ge=2, le=MAX_PROCESSES)] | None,
    allowed=f"a whole number from 2 to {MAX_PROCESSES} in a swarm",
)


class Swarm:
    """Robots that agree on a lexicon by themselves. They run within `with Swarm(...) as swarm`.

    They begin once they are listened to, so that a record starts from blank tables. Each pauses for
    `pace` seconds between its acts, on average. Timing decides who meets whom, so no run repeats.
    """

    team = ""  # the name by which other commands find the swarm while it runs

    def __init__(
        self, game: Source = "lexicon", *, pace: float = PACE, **settings: Unpack[SettingKeywords]
    ) -> None:
        _ROBOTS.check(settings.get("robots"))  # before `resolve` quotes a run's wider limit
        given = resolve(game, settings).settings
        if not isinstance(given, Lexicon):
            raise BadInput(f"{given.game} needs a host; a swarm plays lexicon")
        if given.seed or settings.get("seed") is not None:
            raise BadInput("timing decides who meets whom in a swarm, so it takes no seed")
        _ROBOTS.check(given.robots)
        if not (isinstance(pace, int | float) and 0 <= pace <= MAX_PACE):
            raise BadInput(f"pace must be from 0 to {MAX_PACE} seconds, not {pace!r}")
        self._game, self._sources = hostless_game(replace(given, robots=None))
        self._game |= {"pause_ms": round(1000 * pace), "waits": True}
        experiment = prepare(given, {})
        self.robots: list[str] = list(experiment.robot_names)
        columns = experiment.setting_columns().items()
        self._settings = {n: v for n, v in columns if n in ("robots", *HOSTLESS_SETTINGS)}
        self._settings["pace"] = pace

    def __enter__(self) -> Self:
        find_micropython()
        key = new_key()
        radio = {"module": "lexiboard.radio.udp", "key": key, "hostless": self._game}
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="lexibot-"))
            self._room = stack.enter_context(closing(Room(Path(folder), len(self.robots))))
            self.team = stack.enter_context(passing_team(key, self._room.addresses))
            for name, port in zip(self.robots, self._room.ports, strict=True):
                self._room.install(name, radio, self._sources, port)
                self._room.switch_on(name)
            for name in self.robots:
                self._require_radio(name)
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.team = ""
        self._held.close()

    def listen(
        self,
        *,
        until_agreed: bool = False,
        seconds: float | None = None,
        log: str | Path | None = None,
        on_heard: Callable[[Heard], None] | None = None,
    ) -> Heard:
        """Do as `lexibot.listen`, by default for ever. It stops if a robot's rule fails."""

        def check(heard: Heard) -> None:
            if on_heard:
                on_heard(heard)
            for name, words in heard.robots.items():
                if words.says and words.problem:
                    raise BadInput(f"{name} failed with {self._settings['rule']}: {words.problem}")

        where = Where(team=self.team, robot=tuple(self._room_of().robots))
        seconds = math.inf if seconds is None else seconds
        return follow(where, seconds, until_agreed, log, check, (), self._settings)

    def switch_on(self, robot: str) -> None:
        """Start a robot again, with the tables that it has saved. One that is on reboots."""
        self._room_of(robot).configs[robot]["radio"]["hostless"] = self._game | {"waits": False}
        self._room.switch_on(robot)
        self._require_radio(robot)

    def switch_off(self, robot: str) -> None:
        """Cut a robot's power."""
        self._room_of(robot).switch_off(robot)

    def _room_of(self, robot: str | None = None) -> Room:
        if not self.team:
            raise BadInput("a swarm runs only within `with lexibot.Swarm(...) as swarm:`")
        if robot not in (None, *self.robots):
            raise unknown("a robot of this swarm", str(robot), self.robots)
        return self._room

    def _require_radio(self, name: str) -> None:
        """Wait for a robot to start. Its cable answers even if its radio or its rule has failed."""
        try:
            with closing(SerialLink(self._room.robots[name].port)) as link:
                problem = Connection(link, START_SECONDS).describe()["radio"].get("problem")
        except LinkLost as error:
            problem = error
        if problem:
            raise LexibotError(f"{name} does not start ({problem}); try again")
