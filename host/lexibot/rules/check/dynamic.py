"""Plays an instrumented rule at small, unequal and the largest sizes, and inspects its state."""

import ast
import difflib
from array import array
from collections.abc import Iterator, Sequence
from inspect import isfunction, isroutine, signature
from typing import Any

from lexibot.rules.check.probe import Probe
from lexibot.rules.check.static import mentioned
from lexibot.rules.errors import Flaw
from lexibot.settings.games import MAX_SIZE
from lexicore.agent import Agent
from lexicore.boltzmann import Boltzmann
from lexicore.channel import Channel
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE
from lexicore.games.lexicon import LexiconGame
from lexicore.games.oneway import OnewayGame
from lexicore.games.schedule import Schedule, round_robin
from lexicore.games.world import TableWorld, chain
from lexicore.learner import Learner
from lexicore.player import Player
from lexicore.state import State

# Meanings or states, signals, and the exchanges to play
SIZES = (
    (2, 2, 1500),
    (4, 4, 600),
    (3, 7, 300),
    (7, 3, 300),
    (2, MAX_SIZE, 100),
    (MAX_SIZE, 2, 100),
    (MAX_SIZE, MAX_SIZE, 200),
)
NOISE = 6554  # one signal in ten
MAX_WORDS = 0xFFFF  # the protocol counts a robot's state in 16 bits

Game = LexiconGame | OnewayGame


class Rehearsal:
    def __init__(self, source: str, filename: str) -> None:
        self._source = source
        self._filename = filename
        self._tree = ast.parse(source)
        self._probe = Probe()
        self.size = ""  # being played

    def play(self) -> None:
        """Raises a Flaw, or whatever the rule raises."""
        rule = self._rule(self._probe.run(self._source, self._filename))
        for rows, signals, exchanges in SIZES:
            self.size = f"{rows}x{signals}"
            self._probe.learning = False
            if not hasattr(rule(rows, signals), "table"):
                raise self._flaw("__init__", "__init__ must first call super().__init__(...)")
            for harsh in (False, True):
                self._probe.learning = False
                build = _lexicon if issubclass(rule, Player) else _oneway
                self._play(build(rule, rows, signals, harsh), exchanges, harsh)

    def _rule(self, names: dict[str, Any]) -> Any:
        rule = names.get("Rule")
        ours = isinstance(rule, type) and rule.__module__ == self._filename
        if not (isinstance(rule, type) and ours and issubclass(rule, Player | Learner)):
            raise Flaw("it needs a class named Rule: of Player for lexicon, of Learner for oneway")
        for name, method in vars(rule).items():
            if isfunction(method):
                self._check_method(rule, name, method)
        for name in ("PARAMETERS", "FIXED"):
            if not isinstance(getattr(rule, name), tuple):
                raise self._flaw(name, f'{name} must be a tuple of names, such as ("rate",)')
        if not isinstance(rule.VERSION, int):
            raise self._flaw("VERSION", "VERSION must be a whole number")
        return rule

    def _check_method(self, rule: type, name: str, method: Any) -> None:
        inherited = dir(rule.__mro__[1])
        if name not in inherited and name not in mentioned([self._tree]):
            (nearest,) = difflib.get_close_matches(name, inherited, 1, cutoff=0)
            raise self._flaw(name, f"nothing calls {name}; the nearest hook is {nearest}")
        if isfunction(hook := getattr(Player if issubclass(rule, Player) else Learner, name, None)):
            arguments = list(signature(hook).parameters)
            try:
                signature(method).bind(*arguments)
            except TypeError:
                raise self._flaw(name, f"{name} must take ({', '.join(arguments)})") from None

    def _play(self, game: Game, exchanges: int, harsh: bool) -> None:
        agents: Sequence[Agent] = game.agents()
        self._probe.owned = {}
        self._probe.tables = {id(agent.table.cells) for agent in agents}
        for agent in agents:
            self._take_stock(agent)
        self._probe.learning = True
        last = agents[-1]
        game.start(1)
        fresh = _snapshot(last)
        self._check_scoring(last)
        while game.exchanges < exchanges:
            game.play_round()
        self._check_scoring(last)
        learned = array("h", [entry for agent in agents for entry in agent.table.cells])
        game.start(1)
        # The simulator plays run after run with the same robots.
        if name := _changed(fresh, _snapshot(last)):
            raise self._flaw(name, f"{name} outlasts a run; give it its starting value in reset")
        if harsh:
            game.earlier_tables = learned
            game.start(2)
            game.play_round()

    def _take_stock(self, agent: Agent) -> None:
        owned = self._probe.owned
        owned[id(agent)] = agent
        for owner, name, value in _holdings(agent):
            if isinstance(value, int):
                continue
            if not (_is_part(value) or (isinstance(value, array) and value.typecode in "hi")):
                kind = f'array("{value.typecode}")' if isinstance(value, array) else repr(value)
                problem = f'{name} is {kind:.30}; state is integers, array("h") and array("i")'
                raise self._flaw(name, problem)
            if name in (*getattr(owner, "FIXED", ()), *getattr(owner, "UNSAVED", ())):
                raise self._flaw(name, f"{name} would not be saved; only integers can be FIXED")
            if id(value) in owned:
                raise self._flaw(name, f"{name} is shared with another attribute or another robot")
            owned[id(value)] = value
        for name in agent.PARAMETERS:
            if not isinstance(vars(agent).get(name), int) or name in agent.FIXED:
                raise self._flaw("PARAMETERS", f"__init__ must set self.{name} to an integer")
        if (words := State(agent).words) > MAX_WORDS:
            problem = f"a robot holds {2 * words:,} bytes, and can hold {2 * MAX_WORDS:,}"
            raise self._flaw("__init__", problem)

    def _check_scoring(self, agent: Agent) -> None:
        """Only the host scores, so a hook that changed the robot would part it from its twin."""
        rows, columns = agent.table.rows, agent.table.columns
        for hook, count in (("signal_for", rows), ("meaning_of", columns), ("policy", rows)):
            if hasattr(agent, hook):
                before = _snapshot(agent)
                for index in range(count):
                    getattr(agent, hook)(index)
                if name := _changed(before, _snapshot(agent)):
                    raise self._flaw(hook, f"{hook} changes {name}; scoring must only read")

    def _flaw(self, name: str, problem: str) -> Flaw:
        """On the first line that defines this name."""
        lines = [node.lineno for node in ast.walk(self._tree) if _defines(node, name)]  # type: ignore[attr-defined]
        return Flaw(problem, min(lines, default=None))


def _defines(node: ast.AST, wanted: str) -> bool:
    match node:
        case (
            ast.FunctionDef(name)
            | ast.Name(name, ast.Store())
            | ast.Attribute(_, name, ast.Store())
        ):
            return name == wanted
    return False


def _is_part(value: object) -> bool:
    """Whether a robot can hold this object, as it holds its table."""
    return hasattr(value, "__dict__") and not (isinstance(value, type) or isroutine(value))


def _holdings(owner: object) -> Iterator[tuple[object, str, Any]]:
    for name, value in vars(owner).items():
        yield owner, name, value
        if _is_part(value):
            yield from _holdings(value)


def _snapshot(owner: object) -> dict[str, Any]:
    return {
        name: _snapshot(value) if _is_part(value) else value if isinstance(value, int) else value[:]
        for name, value in vars(owner).items()
        if not (name == "topics" or isinstance(value, Boltzmann))  # the core's scratch space
    }


def _changed(before: dict[str, Any], after: dict[str, Any]) -> str | None:
    return next((name for name in before if before[name] != after[name]), None)


def _lexicon(rule: Any, meanings: int, signals: int, harsh: bool) -> Game:
    """If harsh: with noise, pointing and a committed robot."""
    team = [rule(meanings, signals) for _ in range(3)]
    for player in team:
        player.pointing = int(harsh)
    game = LexiconGame(
        team, Schedule(3, round_robin(3), 0), Channel(signals, NOISE * harsh, harsh), 0
    )
    game.committed = int(harsh)
    game.patience = -1  # it plays on after agreeing
    return game


def _oneway(rule: Any, states: int, signals: int, harsh: bool) -> Game:
    """If harsh: with noise, and three actions that pay the extremes and may end the trial."""
    world = chain(states)
    if harsh:
        moves = [move for state in range(states) for move in (GOAL, LOST, (state + 1) % states)]
        rewards = [r for state in range(states) for r in (ONE, -ONE, ONE if state % 2 else -ONE)]
        world = TableWorld(3, moves, rewards, list(range(states)))
    sender, receiver = rule(states, signals), rule(signals, world.actions)
    return OnewayGame(sender, receiver, world, Channel(signals, NOISE * harsh, 0), 0, 100)
