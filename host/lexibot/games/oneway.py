"""The game `oneway`: a sighted sender guides a blind receiver."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import tee
from typing import Any, ClassVar, NamedTuple, Self

from msgspec.structs import replace

from lexibot.errors import BadInput, Mismatch
from lexibot.games.experiment import (
    Experiment,
    Standing,
    as_heard,
    settle_signals,
    warn_unsolvable,
)
from lexibot.games.guidance import Guidance
from lexibot.games.rounds import Recorder, Round, Team, closed_round
from lexibot.measures.language import Account, Choices
from lexibot.measures.measure import Measure
from lexibot.measures.outcome import Outcome
from lexibot.rules.spec import RuleSpec
from lexibot.settings.games import Oneway
from lexibot.util.text import counted
from lexibot.worlds import SIZED, LiveWorldSpec, TableWorldSpec, settle_world
from lexibot.worlds.floor_plan import action_names
from lexibot.worlds.live import Observation, Playback
from lexicore.endings import ABANDONED, CAPPED, GOAL, LOST
from lexicore.fixed import NONE, ONE
from lexicore.games.oneway import OnewayGame
from lexicore.games.trial import trial
from lexicore.learner import Learner
from lexicore.rules.oneway import q
from lexicore.wire.remote import RemoteLearner

ENDINGS = {GOAL: "goal", LOST: "lost", CAPPED: "capped", ABANDONED: "abandoned"}
ROWS_HELD = 1000  # of a long trial, before they are handed on


class OnewayExchange(NamedTuple):
    trial: int
    step: int
    state: int
    signal: int
    heard: int  # -1 if the signal was missed
    action: int  # then -1 too: the receiver stays where it is
    reward: int  # 1.0 = 32767
    time: float
    latency: float


class OnewayExperiment(Experiment, frozen=True, dict=True, tag="oneway"):
    settings: Oneway

    game_measures: ClassVar[tuple[Measure, ...]] = (
        *Experiment.game_measures,
        Measure("goals", "Goals reached"),
        Measure("capped", "Trials cut off", total="capped_trials"),
    )
    round_noun: ClassVar[str] = "trial"
    meaning_noun: ClassVar[str] = "state"
    choices_caption: ClassVar[str] = (
        "The signal sent in each state, and the action that it brings about"
    )

    @classmethod
    def of(cls, settings: Oneway, rule: RuleSpec, world: Any, present: int) -> Self:
        settings, world = settle_world(settings, world)
        signals, confusions = settle_signals(settings, max(2, world.states))
        if settings.world in SIZED and signals < world.states:
            warn_unsolvable(f"{signals} signals cannot tell {world.states} states apart")
        return cls(replace(settings, signals=signals), rule, world=world, confusions=confusions)

    def check_rules(self) -> None:
        learns_q = any(issubclass(rule, q.Rule) for rule in self.load_rules().values())
        if learns_q and isinstance(self.world, TableWorldSpec):
            _check_resolution(self.settings, max(self.world.build().distances))

    @property
    def shapes(self) -> list[tuple[int, int]]:
        assert self.world
        signals = self.settings.signals or 0
        return [(self.world.states, signals), (signals, self.world.actions)]

    @property
    def speakers(self) -> int:
        return 1

    @property
    def robot_names(self) -> list[str]:
        return ["sender", "receiver"]

    @property
    def exchange_type(self) -> Any:
        return OnewayExchange

    def new_game(self, agents: list[Learner]) -> OnewayGame:
        assert self.world
        sender, receiver = agents
        world, settings = self.world.build(), self.settings
        return OnewayGame(
            sender, receiver, world, self.channel(), settings.trials, settings.max_steps
        )

    def play_round(self, team: Team) -> Round:
        game = team.game
        assert isinstance(game, OnewayGame)
        sender, receiver = players = team.players(RemoteLearner)
        recorder = _TrialRecorder(team, game)
        medium = team.medium(game.channel, 0, 1)
        ending = trial(sender, receiver, game.world, medium, recorder, game.max_steps)
        team.keep(recorder.rows)
        team.check(players)
        game.close_round(ending)
        return closed_round(game, recorder.steps, int(ending == GOAL), ending_name(ending))

    def take_world_from(self, team: Team, played: Round, rows: Iterator[OnewayExchange]) -> None:
        if isinstance(self.world, LiveWorldSpec):
            steps, rows = tee(rows) if self.physical_signals else (rows, rows)
            self.connect_world(team.game, Playback(_observations(self.world.states, played, steps)))
        super().take_world_from(team, played, rows)

    @cached_property
    def _guidance(self) -> Guidance:
        assert self.world
        return Guidance(self.world, ())

    def language(self, tables: "Sequence[array[int]]") -> Choices:
        signals, actions = ([NONE] * self.meanings for _ in tables)
        for advice in self._guidance.advice(tables):
            signals[advice.state] = advice.one_of(advice.signals)
            actions[advice.state] = advice.one_of(advice.actions)
        return [signals, actions]

    def narrate(self, exchange: OnewayExchange, robots: Sequence[str]) -> str:
        assert self.world
        move = action_names(self.world.actions, self.world.plan)[exchange.action]
        verb = "goes" if self.world.plan else "takes"
        done = "waits" if exchange.action == NONE else f"{verb} {move}"
        return (
            f"{robots[0]} sends {as_heard(exchange.signal, exchange.heard)} in state"
            f" {exchange.state}; {robots[1]} {done}: reward {exchange.reward / ONE:.3g}"
        )

    def account(self, standing: Standing, names: int) -> Account:
        assert self.world
        return Guidance(self.world, standing.sent).account(standing.tables, standing.solved)

    def verdict(self, outcome: Outcome) -> str:
        return (
            f"{super().verdict(outcome)} The run played its {counted(outcome.rounds, 'trial')};"
            f" {outcome.extras['goals']:,} reached the goal."
        )

    def cautions(self, results: Mapping[str, Any]) -> list[str]:
        if not (capped_trials := results.get("capped") or results.get("capped_trials")):
            return []
        return [
            f"{counted(capped_trials, 'trial')} {'was' if capped_trials == 1 else 'were'} cut off"
            f" at the cap of {counted(self.settings.max_steps, 'step')} (--max-steps)."
        ]


def ending_name(ending: int) -> str:
    """Word what a trial returned, which at the cap is the state that it reached."""
    return ENDINGS.get(ending, ENDINGS[CAPPED])


def _check_resolution(settings: Oneway, steps: int) -> None:
    """Refuse a world whose far values `q` would lose, since near 0 an update rounds away."""
    alpha, gamma = settings.alpha, settings.gamma
    if alpha is None or gamma is None:  # a subclass that sets them in its own way
        return
    floor = 0.5 / (alpha * (1 - gamma))
    if gamma ** (steps - 1) * ONE < floor:
        reach = next(n for n in range(steps) if gamma**n * ONE < floor)
        raise BadInput(
            f"with alpha {alpha:g} and gamma {gamma:g}, 16-bit Q-values separate only up to {reach}"
            f" steps from the goal, and this world has {steps}; raise alpha or gamma,"
            " or use fewer states"
        )


def _observations(
    states: int, played: Round, steps: Iterator[OnewayExchange]
) -> Iterator[Observation]:
    """What the world reported in a logged trial."""
    reward, taken, moved = 0, 0, True
    for step in steps:
        if step.state not in range(states) or step.reward not in range(-ONE, ONE + 1):
            break
        if moved:
            yield step.state, reward
        reward, taken, moved = step.reward, taken + 1, step.action != NONE
    if taken == played.exchanges > 0:
        yield from ((code, reward) for code, name in ENDINGS.items() if name == played.ending)
    raise Mismatch(f"holds a trial that no world can give: {played.round}")


class _TrialRecorder(Recorder):
    def __init__(self, team: Team, game: OnewayGame) -> None:
        super().__init__(team)
        self.steps = 0
        self._game = game

    def exchange(self, state: int, signal: int, heard: int, action: int, reward: int) -> None:
        step = state, signal, heard, action, reward
        self._game.exchange(*step)
        self.record(OnewayExchange, self._game.rounds, self.steps, *step)
        self.steps += 1
        if len(self.rows) == ROWS_HELD:
            self._team.keep(self.rows)
            self.rows = []
