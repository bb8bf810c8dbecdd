"""Nakanishi and Shibata's two tables of success, and what they conclude from them."""

from functools import cache, partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from lexibot.papers import oneway_analyses, oneway_figures
from lexibot.papers.claims import Claim, lead, percentage
from lexibot.papers.findings import Reproduction, TextTable, printed
from lexibot.papers.runner import Runner

PAPER = (
    "Nakanishi and Shibata, Effect of action selection on the emergence of one-way communication"
    " using Q-learning"
)
READING = (
    "A robot explores by choosing at random, the more so the higher its temperature T. This falls"
    " from 1 to 0.005 over its first N trials, so a large N means long exploration; a greedy robot"
    " always takes its best choice. The world (a chain of 8 states, entered at the first), the"
    " formula T = 0.005^(k/N) for trial k, random ties and what counts as solved are our reading,"
    " chosen because it fits these tables."
)
COOLINGS = ("greedy", 200, 400, 600, 800, 1000)
TITLES = ("Table 1, staying at T = 0.005", "Table 2, greedy once cooled")
# Success in %. Rows: the sender's cooling. Columns: the receiver's.
PUBLISHED = np.array(
    [
        [
            [87.1, 44.7, 38.7, 30.2, 19.8, 9.8],
            [100.0, 82.0, 77.0, 61.1, 32.2, 7.6],
            [99.9, 80.1, 78.8, 61.0, 36.0, 9.9],
            [99.1, 64.8, 62.4, 57.4, 34.9, 9.0],
            [81.9, 41.0, 36.4, 32.1, 21.8, 7.6],
            [62.8, 6.1, 6.9, 5.6, 2.7, 0.4],
        ],
        [
            [87.1, 84.0, 67.2, 40.5, 20.3, 9.8],
            [90.5, 86.9, 75.9, 47.9, 22.4, 10.4],
            [90.5, 90.9, 83.4, 65.2, 28.7, 11.9],
            [90.4, 87.9, 85.9, 77.8, 53.0, 14.4],
            [83.8, 84.4, 85.8, 79.3, 54.5, 18.6],
            [62.8, 61.5, 56.8, 36.7, 6.8, 0.4],
        ],
    ]
)
_NEVER_COOLED = {"greedy", 1000}  # the tables share the cells where both robots are such
_CELLS = [
    (sender, receiver, then_greedy and not {sender, receiver} <= _NEVER_COOLED)
    for then_greedy, sender, receiver in product((False, True), COOLINGS, COOLINGS)
]
RUNS_PER_SEED: int = len(set(_CELLS)) + oneway_analyses.RUNS_PER_SEED

Solved = NDArray[np.bool_]  # table, sender, receiver, seed


def reproduce(runner: Runner) -> Reproduction:
    """Play both tables and the three analyses, and test the paper's claims on them."""
    solved = _play_tables(runner)
    analyses = oneway_analyses.analyse(runner)
    shares = np.apply_along_axis(percentage, -1, solved)  # the last axis holds an Estimate
    errors = np.abs(shares[..., 0] - PUBLISHED)
    mean_errors, worst_errors = errors.mean(axis=(1, 2)), errors.max(axis=(1, 2))
    return Reproduction(
        "oneway",
        PAPER,
        runner.seeds,
        [*claims(solved), *oneway_analyses.claims(analyses)],
        READING,
        headlines={
            "Mean distance, Table 1": f"{mean_errors[0]:.1f} points",
            "Mean distance, Table 2": f"{mean_errors[1]:.1f} points",
            "Worst cell": f"{errors.max():.1f} points",
        },
        grids=[_table(*table) for table in zip(TITLES, solved, PUBLISHED, strict=True)],
        charts=oneway_figures.plates(TITLES, shares, PUBLISHED, analyses),
        numbers={
            "coolings": list(COOLINGS),
            "tables": shares[..., 0].tolist(),
            "intervals": shares[..., 1:].tolist(),
            "published": PUBLISHED.tolist(),
            "mean_error": mean_errors.tolist(),
            "worst_error": worst_errors.tolist(),
            **analyses.summary(),
        },
    )


def _play_tables(runner: Runner) -> Solved:
    @cache
    def play(sender: int | str, receiver: int | str, then_greedy: bool) -> NDArray[np.bool_]:
        coolings = {"sender_cooling": sender, "receiver_cooling": receiver}
        return runner.cell("oneway", rule="q", then_greedy=then_greedy, **coolings)["solved"].copy()

    return np.array([play(*cell) for cell in _CELLS]).reshape(*PUBLISHED.shape, -1)


def _table(title: str, solved: Solved, published: NDArray[np.float64]) -> TextTable:
    rows = {
        str(sender): [
            (*printed(percentage(runs)), f"{paper:.1f}")
            for runs, paper in zip(solved[row], published[row], strict=True)
        ]
        for row, sender in enumerate(COOLINGS)
    }
    return TextTable(
        title,
        "Success in %. Rows: the sender's trials of cooling, N. Columns: the receiver's.",
        [str(cooling) for cooling in COOLINGS],
        ("ours", "95%", "paper"),
        rows,
    )


def claims(solved: Solved) -> list[Claim]:
    """Test what the paper concludes from its two tables."""
    first, second = solved
    greedy, cooled = 0, slice(1, 5)  # N from 200 to 800, where the tables differ
    later, sooner = (indices + 1 for indices in np.tril_indices(len(COOLINGS) - 1, -1))
    runner_up = first[np.arange(len(first)), 1 + first[:, 1:].sum(axis=2).argmax(axis=1)]
    swapped = "The paper's own tables say the opposite; its prose swaps the two comparisons."
    claim = partial(Claim, bar=0, unit=" points", chose_reading=True)
    return [
        claim(
            "The receiver does best without exploration.",
            "Table 1: the lead of the greedy receiver over the best other, in the closest row",
            min(map(lead, first[:, greedy], runner_up)),
        ),
        claim(
            "The sender does best with a small random factor, and worse when greedy.",
            "Table 1, greedy receiver: the lead of the sender with N = 200 over the greedy one",
            lead(first[1, greedy], first[greedy, greedy]),
        ),
        claim(
            "With the switch to greedy, success is high when the receiver cools before the sender.",
            "Table 2: the lead of those cells over their mirror images",
            lead(second[later, sooner], second[sooner, later]),
        ),
        claim(
            "The switch to greedy helps a Boltzmann sender with a greedy receiver.",
            "The lead of Table 2 over Table 1 in those cells, N from 200 to 800",
            lead(second[cooled, greedy], first[cooled, greedy]),
            note=swapped,
            chose_reading=False,
        ),
        claim(
            "The switch to greedy harms a Boltzmann receiver with a greedy sender.",
            "The lead of Table 1 over Table 2 in those cells, N from 200 to 800",
            lead(first[greedy, cooled], second[greedy, cooled]),
            note=swapped,
            chose_reading=False,
        ),
    ]
