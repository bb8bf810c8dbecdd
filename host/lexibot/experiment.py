"""An experiment: settings with every default filled in and every file read."""

import hashlib
import warnings
from array import array
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

import lexicore.lexicon
import lexicore.oneway
from lexibot import topology
from lexibot.errors import BadInput, Notice
from lexibot.rules import Rule, configure, find_rule, with_rule_defaults
from lexibot.settings import MAX_SEED, Lexicon, Oneway, Settings
from lexibot.validation import checked
from lexibot.worlds import SIZED, OutsideWorld, WorldTable, settle_world
from lexicore.agent import Agent
from lexicore.channel import Channel
from lexicore.fixed import ONE
from lexicore.learner import Learner
from lexicore.player import Player
from lexicore.schedule import Schedule
from lexicore.world import TableWorld

Game = lexicore.lexicon.Lexicon | lexicore.oneway.Oneway
_Agent = TypeVar("_Agent", bound=Agent)


class Experiment(msgspec.Struct, frozen=True):
    """All that names a run. It needs no file, so a log or a cluster's worker can hold it."""

    settings: Settings
    rule: Rule
    links: list[topology.Link] | None = None
    world: WorldTable | OutsideWorld | None = None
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
        game = lexicore.lexicon.Lexicon(team, schedule, channel, settings.max_rounds)
        game.patience = settings.patience
        game.committed = settings.committed
        game.newcomers = settings.newcomers
        return game

    def _oneway(self, settings: Oneway) -> Game:
        assert self.world
        sender, receiver = self._agents(Learner)
        return lexicore.oneway.Oneway(
            sender,
            receiver,
            self.world.build(),
            self.channel(),
            settings.trials,
            settings.max_steps,
        )


def prepare(game: str | Settings, values: Mapping[str, Any]) -> Experiment:
    """Check the settings, alone and together, and read the files that they name."""
    settings = checked(game, values)
    rule = find_rule(settings.game, settings.rule)
    settings = with_rule_defaults(settings, rule.load())
    if isinstance(settings, Lexicon):
        sized = values.get("robots") is not None or settings.robots != Lexicon().robots
        settings, links = topology.connect(settings, sized=sized)
        experiment = replace(_prepare_lexicon(settings, rule), links=links)
    else:
        experiment = _prepare_oneway(settings, rule, values.get("world"))
    if settings.start_from:
        experiment = replace(experiment, earlier_tables=_earlier_tables(experiment))
    return experiment


def _prepare_lexicon(settings: Lexicon, rule: Rule) -> Experiment:
    if settings.meanings == 1 and settings.rule != "naming":
        raise BadInput("meanings must be from 2 to 64; only the rule naming plays with 1")
    if settings.meaning_names and len(settings.meaning_names) != settings.meanings:
        raise BadInput(f"{settings.meanings} meanings have {len(settings.meaning_names)} names")
    if settings.committed >= settings.robots:
        raise BadInput(
            f"with {settings.robots} robots, committed must be 0 to {settings.robots - 1}"
        )
    signals = settings.signals or (settings.meanings if settings.meanings > 1 else 64)
    if signals < settings.meanings:
        _notify(f"{signals} signals cannot tell {settings.meanings} meanings apart")
    return Experiment(replace(settings, signals=signals), rule)


def _prepare_oneway(settings: Oneway, rule: Rule, given_world: Any) -> Experiment:
    settings, world = settle_world(settings, given_world)
    signals = settings.signals or max(2, world.states)
    if settings.world in SIZED and signals < world.states:
        _notify(f"{signals} signals cannot tell {world.states} states apart")
    if settings.rule == "q" and isinstance(built := world.build(), TableWorld):
        _check_resolution(settings, max(built.distances))
    return Experiment(replace(settings, signals=signals), rule, world=world)


def _notify(reason: str) -> None:
    warnings.warn(f"{reason}, so this cannot be solved", Notice, stacklevel=2)


def _check_resolution(settings: Oneway, steps: int) -> None:
    """Near 0 an update is smaller than its rounding, so a value discounted that far is lost."""
    alpha, gamma = settings.alpha, settings.gamma
    assert alpha is not None and gamma is not None  # noqa: PT018
    floor = 0.5 / (alpha * (1 - gamma))
    if gamma ** (steps - 1) * ONE < floor:
        reach = next(n for n in range(steps) if gamma**n * ONE < floor)
        raise BadInput(
            f"with alpha {alpha:g} and gamma {gamma:g}, 16-bit Q-values separate only up to {reach}"
            f" steps from the goal, and this world has {steps}; raise alpha or gamma,"
            " or use fewer states"
        )


def _earlier_tables(experiment: Experiment) -> list[int]:
    from lexibot.runlog.reader import RunLog  # which imports this module

    path = experiment.settings.start_from
    assert path
    with RunLog(path) as log:
        earlier = log.experiment
        if (earlier.settings.game, earlier.shapes) != (experiment.settings.game, experiment.shapes):
            rows, columns = earlier.shapes[0]
            raise BadInput(
                f"{path} holds {earlier.settings.game} with {len(earlier.shapes)} robots at"
                f" {rows}x{columns}; give the same game and sizes to start from it"
            )
        return [entry for cells in log.final_cells() for entry in cells]


def digest_of(tables_and_generators: bytes) -> str:
    """Names the end of a run. Tables alone would not: a settled 4x4 team has one of only 24."""
    return hashlib.sha256(tables_and_generators).hexdigest()[:16]
