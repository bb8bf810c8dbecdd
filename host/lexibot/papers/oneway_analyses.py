"""Nakanishi and Shibata's three analyses: Q-value traces, confusion, and the order of settling.

The paper shows single runs and describes them. Each measure here is ours, taken on every run.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from lexibot.inputs.prepare import prepare
from lexibot.papers.claims import Claim, in_most_runs
from lexibot.papers.runner import Runner
from lexibot.simulator.engine import Engine
from lexicore.fixed import ONE

STATES = 8  # and as many signals and actions
SENDER, RECEIVER = 0, 1
TRIALS = 1000
TRIALS_AFTER_FAULT = 100
FIRST, LAST = 0, STATES - 1
ROBOTS = ("sender", "receiver")
GREEDY, COLD = "greedy", "T = 0.005"
SENDERS: dict[str, int | str] = {GREEDY: "greedy", COLD: 0}  # of Figs. 3 and 4, and their cooling
RUNS_PER_SEED: int = len(SENDERS) + len(ROBOTS)

Tables = NDArray[np.float64]  # robot, what it sees, what it chooses
History = NDArray[np.float64]  # trial, then Tables


@dataclass(frozen=True)
class Learning:
    """How the runs with one kind of sender went. All but `example` have an entry per run."""

    example: History  # the first seed's
    final: NDArray[np.float64]  # the last trial's tables
    switches: NDArray[np.int64]
    collapse: NDArray[np.float64]
    settled: NDArray[np.int64]  # by robot and state


@dataclass(frozen=True)
class Analyses:
    """The measurements behind the three analyses."""

    learning: dict[str, Learning]  # by the kind of sender
    damage: dict[str, NDArray[np.float64]]  # by the confused robot; then by run and state

    def summary(self) -> dict[str, Any]:
        return {
            "median_collapse": {
                sender: float(np.median(runs.collapse)) for sender, runs in self.learning.items()
            },
            "median_settling_trial": {
                sender: dict(zip(ROBOTS, np.median(runs.settled, axis=0).tolist(), strict=True))
                for sender, runs in self.learning.items()
            },
            "mean_damage": {
                robot: lost.mean(axis=0).tolist() for robot, lost in self.damage.items()
            },
        }


def analyse(runner: Runner) -> Analyses:
    """Play the runs that the analyses need, and measure each."""
    learning = {sender: _learn(runner, cooling) for sender, cooling in SENDERS.items()}
    lost = {}
    for robot, name in enumerate(ROBOTS):
        pairs = zip(runner.each_seed(), learning[COLD].final, strict=True)
        lost[name] = np.array([damage(seed, tables, robot) for seed, tables in pairs])
    return Analyses(learning, lost)


def paper_pair(sender_cooling: int | str, trials: int, start: Tables | None = None) -> Engine:
    """Set up the paper's rule with a greedy receiver.

    It begins with the tables `start`, or else with the paper's, which hold 1 everywhere.
    """
    coolings = {"sender_cooling": sender_cooling, "receiver_cooling": "greedy"}
    experiment = prepare("oneway", {"rule": "q", "trials": trials, **coolings})
    entries = [] if start is None else np.rint(start.ravel() * ONE).astype(int).tolist()
    return Engine(replace(experiment, earlier_tables=entries))


def history_of(pair: Engine, seed: int) -> History:
    """Play a run, and return both tables after each trial."""
    return pair.history(seed).reshape(-1, len(ROBOTS), STATES, STATES) / ONE


def _learn(runner: Runner, cooling: int | str) -> Learning:
    pair = paper_pair(cooling, TRIALS)
    measures = []
    for seed in runner.each_seed():
        history = history_of(pair, seed)
        measures.append(
            (history[-1].copy(), switches(history), collapse(history), settled(history))
        )
    example = history_of(pair, runner.seeds.start)
    return Learning(example, *map(np.array, zip(*measures, strict=True)))


def switches(history: History) -> int:
    """Count how often the sender's best signal for the last state changed."""
    return int(np.count_nonzero(np.diff(history[:, SENDER, LAST].argmax(axis=1))))


def collapse(history: History) -> float:
    """Measure the largest collapse of the receiver's best Q-value for the last action.

    That is the height of its tallest peak: the value must both rise by so much, and fall by so much
    afterwards.
    """
    best = history[:, RECEIVER, :, LAST].max(axis=1)
    lowest_before = np.minimum.accumulate(best)
    lowest_after = np.minimum.accumulate(best[::-1])[::-1]
    return float((best - np.maximum(lowest_before, lowest_after)).max())


def settled(history: History) -> NDArray[np.int64]:
    """Find, for each robot and state, the last trial after which its choice was not yet final.

    The receiver's choice for a state is its action for the signal that the state ends up with.
    """
    choices = history.argmax(axis=3)
    choices[:, RECEIVER] = choices[:, RECEIVER, choices[-1, SENDER]]
    trials = np.arange(1, len(history) + 1)[:, None, None]
    last: NDArray[np.int64] = ((choices != choices[-1]) * trials).max(axis=0)
    return last


def confused(tables: Tables, robot: int) -> Tables:
    """Return the tables with a fault of Fig. 5: the robot takes the first state for the last."""
    signals = tables[SENDER].argmax(axis=1)
    tables = tables.copy()
    if robot == SENDER:
        row, swapped = tables[SENDER, FIRST], signals[[FIRST, LAST]]
    else:
        row, swapped = tables[RECEIVER, signals[FIRST]], np.array([FIRST, LAST])
    row[swapped] = row[swapped[::-1]]
    return tables


def damage(seed: int, tables: Tables, robot: int) -> NDArray[np.float64]:
    """Measure, for each state, the largest share of the receiver's Q-value that a fault costs."""
    signals, actions = tables[SENDER].argmax(axis=1), np.arange(STATES)
    history = history_of(paper_pair(GREEDY, TRIALS_AFTER_FAULT, confused(tables, robot)), seed)
    lowest = history[:, RECEIVER, signals, actions].min(axis=0)
    lost: NDArray[np.float64] = np.maximum(0, 1 - lowest / tables[RECEIVER, signals, actions])
    return lost


def claims(analyses: Analyses) -> list[Claim]:
    """Test what the paper says in its three analyses."""
    return [*_traces(analyses), *_confusion(analyses), *_settling(analyses)]


def _traces(analyses: Analyses) -> list[Claim]:
    greedy, cold = analyses.learning[GREEDY], analyses.learning[COLD]
    both = (greedy, cold)
    matched = [
        np.minimum(runs.final[:, SENDER, LAST], runs.final[:, RECEIVER, :, LAST]).max(axis=1) > 0.95
        for runs in both
    ]
    return [
        in_most_runs(
            "One signal wins the last state in both robots, and its Q-values converge to 1.",
            "one signal ends above 0.95 in both tables, with both senders",
            matched[0] & matched[1],
        ),
        in_most_runs(
            "On the way, the signal with the highest Q-value is switched several times.",
            "the last state's best signal changes three times or more, with both senders",
            np.minimum(greedy.switches, cold.switches) >= 3,
        ),
        in_most_runs(
            "The receiver's Q-values collapse with a greedy sender, and are steadier at T = 0.005.",
            "the receiver's best Q-value for the last action rises and falls back further with"
            " a greedy sender than, on the same seed, at T = 0.005",
            greedy.collapse > cold.collapse,
            "The paper shows one run of each.",
        ),
    ]


def _confusion(analyses: Analyses) -> list[Claim]:
    return [
        in_most_runs(
            "One signal for two states wrecks the receiver's mapping in the other state too.",
            "a sender made to give state 1 the signal of state 8 costs the receiver over half of"
            " its Q-value for state 8",
            analyses.damage["sender"][:, LAST] > 0.5,
        ),
        in_most_runs(
            "One action for two signals does harm only in the state where it is wrong.",
            "a receiver made to take action 8 in state 1 loses under 5% of its Q-value in every"
            " other state",
            analyses.damage["receiver"][:, FIRST + 1 :].max(axis=1) < 0.05,
        ),
    ]


def _settling(analyses: Analyses) -> list[Claim]:
    found = []
    for sender, runs in analyses.learning.items():
        far, near = (half.mean(axis=(1, 2)) for half in np.split(runs.settled, 2, axis=2))
        by_robot = runs.settled.mean(axis=2)
        found += [
            in_most_runs(
                f"Choices settle from the goal outward (sender: {sender}).",
                "states 5 to 8 settle earlier, on average, than states 1 to 4",
                near < far,
                "The paper does not say which sender it observed.",
            ),
            in_most_runs(
                f"The sender's choices settle before the receiver's (sender: {sender}).",
                "the sender settles earlier, on average over the states",
                by_robot[:, SENDER] < by_robot[:, RECEIVER],
            ),
        ]
    return found
