"""Reads from the two tables of `oneway` where the sender would guide the receiver."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lexibot.measures.language import Account
from lexibot.util.text import listed
from lexibot.worlds import TableWorldSpec, WorldSpec
from lexibot.worlds.floor_plan import FLOOR, action_names
from lexicore.fixed import NONE


class Advice(NamedTuple):
    """What the greedy policies do in one state."""

    state: int
    signals: list[int]  # several in a tie; none if the sender is undecided
    actions: list[int]  # all that those may bring about; none if that is undecided
    on_path: bool
    helps: bool | None  # whether each of them brings the goal nearer; None if that is unknown

    def one_of(self, choices: Sequence[int]) -> int:
        """Pick the signal or action to show: of several, the first if all help, or else NONE."""
        return choices[0] if len(choices) == 1 or (choices and self.helps) else NONE


class Guidance:
    """Knows a world, and which signals were ever sent in which of its states."""

    def __init__(self, world: WorldSpec, sent: Iterable[tuple[int, int]]) -> None:
        self.world = world
        self.sent = set(sent)
        self.visited = {state for state, _ in self.sent}
        self.moves = action_names(world.actions, world.plan)
        plan = world.plan
        self.states = [  # in a hole or at the goal, nothing is ever said
            state
            for state in range(world.states)
            if not plan or plan.mark(plan.cells[state]) in FLOOR
        ]
        self.forward: list[list[int]] = [[] for _ in range(world.states)]  # actions, where known
        self._leads: list[list[int]] = []  # where each action may lead, state by state
        self._starts = sorted(self.visited)
        self._ties_count = True
        if isinstance(world, TableWorldSpec):
            nearer = world.build().nearer
            for at, move in enumerate(world.moves):
                state, action = divmod(at, world.actions)
                self.forward[state] += [action] * nearer(move, state)
            self._leads = [[move] for move in world.moves]
            self._starts, self._ties_count = world.starts, world.ties
        elif world.odds and world.odds.starts:
            self._leads = [[place for place, _ in move] for move in world.odds.moves]
            self._starts = [state for state, chance in enumerate(world.odds.starts) if chance]

    def advice(self, tables: "Sequence[array[int]]") -> list[Advice]:
        """Read each state's advice. The path holds all to which it may lead from a start.

        Where the world's moves are unknown, it holds every state that a trial has visited.
        """
        sender, receiver = tables
        width, actions = len(sender) // self.world.states, self.world.actions
        says, does = _best_columns(sender, width), _best_columns(receiver, actions)
        says = says if self._ties_count else [self._decided(tied, width) for tied in says]
        leads = [sorted({action for signal in best for action in does[signal]}) for best in says]
        leads = [self._decided(tied, actions) for tied in leads]
        path = list(self._starts)
        for state in path if self._leads else ():
            ahead = {to for action in leads[state] for to in self._leads[state * actions + action]}
            path += [place for place in ahead if place >= 0 and place not in path]

        def advice(state: int) -> Advice:
            taken, forward = leads[state], self.forward[state]
            signals = self._decided(says[state], width if taken else 0)
            helps = bool(taken) and set(taken) <= set(forward) if forward else None
            return Advice(state, signals, taken, state in path, helps)

        return [advice(state) for state in self.states]

    def _decided(self, tied: list[int], choices: int) -> list[int]:
        return tied if len(tied) == 1 or (self._ties_count and len(tied) < choices) else []

    def worded_signals(self, advice: Advice) -> str:
        return f"signal {listed(advice.signals, 'or')}" if advice.signals else "undecided"

    def worded_moves(self, actions: Sequence[int]) -> str:
        return listed([self.moves[action] for action in actions], "or") or "undecided"

    def remark(self, advice: Advice) -> str:
        """Say what is amiss with a state or its advice, if anything."""
        remarks = {
            "off the path": not advice.on_path,
            "never visited": advice.state not in self.visited,
            "no nearer to the goal": advice.helps is False and advice.actions,
        }
        return ", ".join(remark for remark, holds in remarks.items() if holds)

    def account(self, tables: "Sequence[array[int]]", solved: bool) -> Account:
        """Put the language in words. Robots that have solved their world are in no dispute."""
        advice = self.advice(tables)
        entries = [
            [
                f"state {a.state}",
                self.worded_signals(a),
                self.worded_moves(a.actions),
                self.remark(a),
            ]
            for a in advice
        ]
        signals = [each.signals[0] if len(each.signals) == 1 else NONE for each in advice]
        disputes = [] if solved else [*self._failures(advice), *self._homonyms(advice)]
        return Account(entries, signals, disputes)

    def _failures(self, advice: Sequence[Advice]) -> Iterator[str]:
        met = [each for each in advice if each.on_path or each.state in self.visited]
        if silent := [each.state for each in met if not (each.signals or each.actions)]:
            yield f"The sender is undecided in {_states(silent)}."
        for each in met:
            tried = any((each.state, signal) in self.sent for signal in each.signals)
            wrong = each.helps is False or not each.actions
            if wrong and each.state not in silent and (each.on_path or tried):
                reading = "on which the receiver is undecided"
                if each.actions:
                    reading = f"which the receiver takes for {self.worded_moves(each.actions)}"
                needed = self.forward[each.state]
                yield (
                    f"In state {each.state} the sender would send"
                    f" {self.worded_signals(each) if each.signals else 'any signal'}, {reading}"
                    + (f"; the way to the goal is {self.worded_moves(needed)}." if needed else ".")
                )

    def _homonyms(self, advice: Sequence[Advice]) -> Iterator[str]:
        """Name the signals that were sent in several states, unless they serve all of them."""
        senses = defaultdict(list)
        for each in advice:
            if len(each.signals) == 1 and (each.state, each.signals[0]) in self.sent:
                senses[each.signals[0]].append(each)
        for signal, several in sorted(senses.items()):
            if len(several) > 1 and not all(each.helps for each in several):
                states = _states([each.state for each in several])
                yield f"Signal {signal} is a homonym: the sender uses it in {states}."


def _best_columns(cells: "array[int]", columns: int) -> list[list[int]]:
    rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    tops = zip(rows, map(max, rows), strict=True)
    return [[at for at, entry in enumerate(row) if entry == top] for row, top in tops]


def _states(states: Sequence[int]) -> str:
    return f"state{'s' * (len(states) > 1)} {listed(states)}"
