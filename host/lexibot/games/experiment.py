"""An experiment: settings with every default filled in and every file read."""

from array import array
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

import lexicore.games.lexicon
import lexicore.games.oneway
from lexibot.errors import BadInput
from lexibot.rules import RuleSpec, configure
from lexibot.settings.games import MAX_SEED, Lexicon, Oneway, Settings
from lexibot.worlds import OutsideWorld, TableWorldSpec, topology
from lexicore.agent import Agent
from lexicore.channel import Channel
from lexicore.games.schedule import Schedule
from lexicore.learner import Learner
from lexicore.player import Player

Game = lexicore.games.lexicon.LexiconGame | lexicore.games.oneway.OnewayGame
_Agent = TypeVar("_Agent", bound=Agent)


class Experiment(msgspec.Struct, frozen=True):
    """All that names a run. It needs no file, so a log or a cluster's worker can hold it."""

    settings: Settings
    rule: RuleSpec
    links: list[topology.Edge] | None = None
    world: TableWorldSpec | OutsideWorld | None = None
    earlier_tables: list[int] = []

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """The rows and columns of each robot's table."""
        settings = self.settings
        assert settings.signals
        if isinstance(settings, Lexicon):
            return [(settings.meanings, settings.signals)] * settings.robots
        assert self.world
        return [(self.world.states, settings.signals), (settings.signals, self.world.actions)]

    def seeds(self, runs: int) -> range:
        """Run k has seed S + k."""
        first = self.settings.seed
        if not 1 <= runs <= MAX_SEED + 1 - first:
            raise BadInput(f"from seed {first}, runs must be from 1 to {MAX_SEED + 1 - first:,}")
        return range(first, first + runs)

    def with_seed(self, seed: int) -> "Experiment":
        return replace(self, settings=replace(self.settings, seed=seed))

    def distrusted(self) -> "Experiment":
        """As read from someone's file: a user's rule runs only if it was checked here."""
        return replace(self, rule=self.rule.distrusted())

    def setting_columns(self) -> dict[str, Any]:
        """The settings that a table of runs repeats in every row."""
        columns = msgspec.to_builtins(self.settings)
        columns |= {f"parameters.{name}": n for name, n in columns.pop("parameters").items()}
        columns["meaning_names"] = ",".join(columns.get("meaning_names", ())) or None
        return {
            name: value for name, value in columns.items() if value is not None and name != "seed"
        }

    def channel(self) -> Channel:
        settings = self.settings
        pointing = isinstance(settings, Lexicon) and settings.feedback == "pointing"
        return Channel(self.shapes[0][1], round(settings.noise * 65536), int(pointing))

    def build(self) -> Game:
        """The core's game, not yet started."""
        settings = self.settings
        game = self._lexicon(settings) if isinstance(settings, Lexicon) else self._oneway(settings)
        game.earlier_tables = array("h", self.earlier_tables)
        return game

    def _agents(self, role: type[_Agent]) -> list[_Agent]:
        rule = self.rule.load()
        assert issubclass(rule, role)
        agents = [rule(*shape) for shape in self.shapes]
        for agent in agents:
            configure(agent, self.settings)
        return agents

    def _lexicon(self, settings: Lexicon) -> Game:
        team = self._agents(Player)
        channel = self.channel()
        for player in team:
            player.pointing = channel.pointing
        waves = topology.waves(settings.robots, self.links)
        schedule = Schedule(settings.robots, waves, settings.random_pairs or 0)
        game = lexicore.games.lexicon.LexiconGame(team, schedule, channel, settings.max_rounds)
        game.patience = settings.patience
        game.committed = settings.committed
        game.newcomers = settings.newcomers
        return game

    def _oneway(self, settings: Oneway) -> Game:
        assert self.world
        sender, receiver = self._agents(Learner)
        return lexicore.games.oneway.OnewayGame(
            sender,
            receiver,
            self.world.build(),
            self.channel(),
            settings.trials,
            settings.max_steps,
        )
