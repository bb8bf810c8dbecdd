"""Plays a rule at small, unequal and the largest sizes, to find its faults before a run does."""

from array import array
from collections.abc import Callable
from typing import Any

from lexibot.rules.errors import BadRule, Flaw
from lexibot.rules.guard.holdings import changed, snapshot
from lexibot.settings.games import MAX_SIZE
from lexicore.agent import Agent
from lexicore.channel import Channel
from lexicore.endings import GOAL, LOST
from lexicore.fixed import ONE
from lexicore.games.lexicon import LexiconGame
from lexicore.games.oneway import OnewayGame
from lexicore.games.schedule import Schedule, round_robin
from lexicore.games.world import TableWorld, chain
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

AnyGame = LexiconGame | OnewayGame


def rehearse(rule: type[Agent]) -> None:
    """Play the rule at each of the `SIZES`. A fault raises a Flaw, or the BadRule of a guard."""
    for rows, signals, exchanges in SIZES:
        try:
            _check_building(rule(rows, signals), rule(rows, signals))
            for harsh in (False, True):
                _play(_GAMES[rule.GAME](rule, rows, signals, harsh), exchanges, harsh)
        except BadRule as error:
            raise error.during(f"at size {rows}x{signals}") from None


def _check_building(agent: Agent, another: Agent) -> None:
    if name := changed(snapshot(agent), snapshot(another)):
        raise Flaw(f"{name} depends on how many robots were built before", about=name)
    for name in agent.PARAMETERS:
        if not isinstance(vars(agent).get(name), int) or name in agent.FIXED:
            raise Flaw(f"__init__ must set self.{name} to an integer", about="PARAMETERS")
    if (words := State(agent).words) > MAX_WORDS:
        problem = f"a robot holds {2 * words:,} bytes, and can hold {2 * MAX_WORDS:,}"
        raise Flaw(problem, about="__init__")


def _play(game: AnyGame, exchanges: int, harsh: bool) -> None:
    agents = game.agents()
    game.start(1)
    fresh = snapshot(agents[-1])
    game.right()
    while game.exchanges < exchanges:
        game.play_round()
    game.right()
    learned = array("h", [entry for agent in agents for entry in agent.table.cells])
    game.start(1)
    if name := changed(fresh, snapshot(agents[-1])):  # a newcomer would inherit it
        raise Flaw(f"{name} outlasts a run; give it its starting value in reset", about=name)
    if harsh:
        game.earlier_tables = learned
        game.start(2)
        game.play_round()


def _lexicon(rule: Any, meanings: int, signals: int, harsh: bool) -> AnyGame:
    """Set up a game of three robots; a harsh one has noise, pointing and a committed robot."""
    team = [rule(meanings, signals) for _ in range(3)]
    for player in team:
        player.pointing = int(harsh)
    game = LexiconGame(
        team, Schedule(3, round_robin(3), 0), Channel(signals, NOISE * harsh, harsh), 0
    )
    game.committed = int(harsh)
    game.patience = -1  # it plays on after agreeing
    return game


def _oneway(rule: Any, states: int, signals: int, harsh: bool) -> AnyGame:
    """Set up a game in a chain, or a harsh one.

    That has noise, and three actions that pay the extremes and may end the trial.
    """
    world = chain(states)
    if harsh:
        moves = [move for state in range(states) for move in (GOAL, LOST, (state + 1) % states)]
        rewards = [r for state in range(states) for r in (ONE, -ONE, ONE if state % 2 else -ONE)]
        world = TableWorld(3, moves, rewards, list(range(states)))
    sender, receiver = rule(states, signals), rule(signals, world.actions)
    return OnewayGame(sender, receiver, world, Channel(signals, NOISE * harsh, 0), 0, 100)


_GAMES: dict[str, Callable[[Any, int, int, bool], AnyGame]] = {
    "lexicon": _lexicon,
    "oneway": _oneway,
}
