"""An experiment: all that names a run, and all that the host needs to know of its game."""

import warnings
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from lexibot.errors import BadInput, Notice
from lexibot.games.rounds import Exchange, Round, Team, logged
from lexibot.measures.language import Account, Choices, row_choices
from lexibot.measures.measure import EFFICIENCY, EXCHANGES, ROUNDS, SOLVED_AT, Measure, rule_table
from lexibot.measures.outcome import Outcome
from lexibot.rules.mix import Part, parts_of
from lexibot.rules.parameters import configure
from lexibot.rules.spec import RuleSpec
from lexibot.settings.games import MAX_SEED, GameSettings
from lexibot.util.text import counted, share
from lexibot.worlds import LiveWorldSpec, TableWorldSpec, check_simulable
from lexibot.worlds.confusion_file import read_confusions
from lexibot.worlds.live import Backend
from lexibot.worlds.topology import Edge
from lexicore.agent import Agent
from lexicore.channel import Channel
from lexicore.fixed import NONE
from lexicore.games.confusions import ConfusingChannel
from lexicore.games.roles import Playable


class Standing(NamedTuple):
    """Where a run has come to."""

    tables: "Sequence[array[int]]"
    robots: Sequence[str]
    sent: Iterable[tuple[int, int]]  # each meaning and signal that went together in an exchange
    solved: bool


class Experiment(msgspec.Struct, frozen=True, tag_field="game"):
    """Settings with every default filled in and every file read, so a log or a worker can hold it.

    Each game has a subclass, which supplies what is left open here. No other code needs to ask
    which game is being played.
    """

    settings: GameSettings
    rule: RuleSpec
    links: list[Edge] | None = None  # None if every robot can talk to every other
    world: TableWorldSpec | LiveWorldSpec | None = None
    earlier_tables: list[int] = []
    confusions: list[int] = []  # from a file given as `noise`: see `ConfusingChannel`
    labels: list[str] = []  # what the user's file calls the robots
    mix: list[RuleSpec] = []  # the rule of each entry of the setting `mix`
    moments: list[list[Edge]] = []  # of recorded contacts: the links that are in touch at each

    game_measures: ClassVar[tuple[Measure, ...]] = (EXCHANGES, SOLVED_AT, ROUNDS, EFFICIENCY)
    round_noun: ClassVar[str] = "round"
    meaning_noun: ClassVar[str] = "meaning"  # what a signal stands for
    choices_caption: ClassVar[str] = "The signal that each robot sends for each meaning"

    # Each game's own

    @classmethod
    def of(cls, settings: Any, rule: RuleSpec, world: Any, present: int) -> Self:
        """Complete checked settings, and refuse those that do not go together.

        `world` may be a user's object, and `present` is how many robots are attached, or 0.
        """
        raise NotImplementedError

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """The rows and columns of each robot's table."""
        raise NotImplementedError

    @property
    def exchange_type(self) -> Any:
        """The named tuple that is a row of the log."""
        raise NotImplementedError

    def check_rules(self) -> None:
        """Refuse a team with a rule that cannot play under these settings."""
        raise NotImplementedError

    def new_game(self, agents: list[Any]) -> Playable:
        raise NotImplementedError

    def play_round(self, team: Team) -> Round:
        """Play the next round of the team's game, in the core's order."""
        raise NotImplementedError

    def narrate(self, exchange: Exchange, robots: Sequence[str]) -> str:
        raise NotImplementedError

    def account(self, standing: Standing, names: int) -> Account:
        """Put the language in words, with about so many of the robots' `names` at most."""
        raise NotImplementedError

    # What a game may change

    @property
    def measures(self) -> tuple[Measure, ...]:
        """The game's measures, and any that these settings add."""
        return self.game_measures

    @property
    def stops_when_solved(self) -> bool:
        return False

    @property
    def speakers(self) -> int:
        """How many of the robots send signals. They come first."""
        return self.robots

    @property
    def robot_names(self) -> list[str]:
        """What to call robots that have no name of their own."""
        return [f"robot-{place}" for place in range(self.robots)]

    @property
    def given_names(self) -> tuple[str, ...]:
        """What the user calls the meanings, if anything."""
        return ()

    def meaning_names(self, *, short: bool = False) -> list[str]:
        noun = "" if short else f"{self.meaning_noun} "
        return list(self.given_names) or [f"{noun}{index}" for index in range(self.meanings)]

    def succeeded(self, exchange: Exchange) -> bool | None:
        """None where a single exchange is neither right nor wrong."""
        return None

    def verdict(self, outcome: Outcome) -> str:
        """Whether the run was solved, and why it stopped."""
        if outcome.solved_at is None:
            return f"Not solved, at {share(outcome.efficiency)} efficiency."
        return f"Solved after {counted(outcome.solved_at, 'exchange')}."

    def cautions(self, results: Mapping[str, Any]) -> list[str]:
        """What to bear in mind, given a run's measures or the statistics of many."""
        return []

    def needed_hooks(self, place: int) -> Iterator[tuple[str, str]]:
        """Each hook that this robot's program must define, and what for."""
        if self.physical_signals and place < self.speakers:
            yield "emit", "make physical signals"
        if self.physical_signals and (self.speakers > 1 or place > 0):
            yield "detect", "hear physical signals"

    @property
    def robots_can_play_directly(self) -> bool:
        """Whether two robots on a radio know enough to play an act with no host between them."""
        return not (self.physical_signals or self.confusions)

    def check_simulable(self) -> None:
        """Refuse an experiment in which the real world takes part."""
        check_simulable(self.world)
        if self.physical_signals:
            raise BadInput(
                "physical signals cannot be simulated; measure the room with `lexibot calibrate`,"
                " and give its file as --noise in place of --medium"
            )

    def connect_world(self, game: Any, backend: Backend) -> None:
        """Say what answers for a live world."""
        game.world.backend = backend

    def take_world_from(self, team: Team, played: Round, rows: Iterator[Exchange]) -> None:
        """Let a logged round stand in for what lay outside Lexibot, so that it can be replayed."""
        if self.physical_signals:
            team.heard = logged(rows, "heard", range(NONE, self.signals))

    # The same for all games

    @property
    def robots(self) -> int:
        return len(self.shapes)

    @property
    def meanings(self) -> int:
        """How many things a signal may stand for. In `oneway`, they are the world's states."""
        return self.shapes[0][0]

    @property
    def signals(self) -> int:
        return self.shapes[0][1]

    @property
    def parts(self) -> list[Part]:
        """Each rule that is played, with its robots. A team that is not mixed has one part."""
        return parts_of(self.settings, [*self.mix, self.rule], self.robots)

    @property
    def rules(self) -> list[RuleSpec]:
        """The rule at each place."""
        rules = {place: part.rule for part in self.parts for place in part.places}
        return [rules[place] for place in range(self.robots)]

    def load_rules(self) -> dict[RuleSpec, type[Agent]]:
        """Return the class of each rule that is played; refuse unknown code or another version."""
        return {part.rule: part.rule.load(part.path) for part in self.parts}

    def called(self, names: Sequence[str]) -> list[str]:
        """What to call the robots of these names: by the labels in the user's file, if any."""
        labels = [f"robot-{label}" if label.isdigit() else label for label in self.labels]
        return [
            label if name in (unnamed, label) else f"{label} ({name})"
            for label, name, unnamed in zip(labels or names, names, self.robot_names, strict=True)
        ]

    def unlabelled(self) -> Self:
        """The experiment without what is only there to be shown."""
        world = replace(self.world, plan=None) if self.world and self.world.plan else self.world
        return replace(self, labels=[], world=world)

    def language(self, tables: "Sequence[array[int]]") -> Choices:
        """For each robot and meaning, the signal that it sends or what it does on hearing that."""
        return [row_choices(cells, self.signals) for cells in tables]

    def measured(self, outcome: Outcome) -> dict[str, str]:
        """The labels and values of the measures that the verdict leaves out, where known."""
        values = outcome.summary()
        shown = [m for m in self.measures if m.name in ("efficiency", *outcome.extras)]
        known = [m for m in shown if values[m.name] is not None and not (m.rule or m.is_answer)]
        return {m.label: m.worded(values[m.name]) for m in known}

    def measured_by_rule(self, outcome: Outcome) -> list[list[str]]:
        """A mixed team's results, as headings and a row for each rule; else no rows."""
        return rule_table(self.measures, lambda measure: outcome.extras[measure.name])

    def build(self) -> Playable:
        """The core's game, not yet started."""
        classes = self.load_rules()
        agents = (classes[rule](*size) for rule, size in zip(self.rules, self.shapes, strict=True))
        game = self.new_game([configure(agent, self.settings) for agent in agents])
        game.earlier_tables = array("h", self.earlier_tables)
        return game

    @property
    def physical_signals(self) -> bool:
        return self.settings.medium == "physical"

    def channel(self, *, pointing: bool = False) -> Channel:
        if isinstance(noise := self.settings.noise, str):
            return ConfusingChannel(self.signals, self.confusions, int(pointing))
        return Channel(self.signals, round(noise * 65536), int(pointing))

    def seeds(self, runs: int) -> range:
        """The seeds of so many runs: run k has seed S + k."""
        first = self.settings.seed
        if not 1 <= runs <= MAX_SEED + 1 - first:
            raise BadInput(f"from seed {first}, runs must be from 1 to {MAX_SEED + 1 - first:,}")
        return range(first, first + runs)

    def with_seed(self, seed: int) -> Self:
        return replace(self, settings=replace(self.settings, seed=seed))

    def setting_columns(self) -> dict[str, Any]:
        """The settings that a table of runs repeats in every row."""
        columns = msgspec.to_builtins(self.settings)
        columns |= {f"parameters.{name}": n for name, n in columns.pop("parameters").items()}
        columns["meaning_names"] = ",".join(columns.get("meaning_names", ())) or None
        return {
            name: value for name, value in columns.items() if value is not None and name != "seed"
        }


def settle_signals(settings: GameSettings, default: int) -> tuple[int, list[int]]:
    """How many signals there are, and their confusions if `noise` names a file."""
    if settings.noise and settings.medium == "physical":
        raise BadInput(
            "--noise stands in for a real room, so it does not go with --medium physical"
        )
    if isinstance(settings.noise, str):
        return read_confusions(settings.noise, settings.signals, default)
    return settings.signals or default, []


def warn_unsolvable(reason: str) -> None:
    warnings.warn(f"{reason}, so this cannot be solved", Notice, stacklevel=2)


def as_heard(signal: int, heard: int) -> str:
    if heard == signal:
        return f"signal {signal}"
    return f"signal {signal} ({'missed' if heard == NONE else f'heard as {heard}'})"
