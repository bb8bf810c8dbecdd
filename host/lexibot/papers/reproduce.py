"""Reproduces the paper behind a game."""

from collections.abc import Callable
from typing import NamedTuple

from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.inputs.prepare import prepare
from lexibot.papers import lexicon, oneway
from lexibot.papers.findings import Reproduction
from lexibot.papers.runner import Runner
from lexibot.settings.cores import checked_jobs
from lexibot.settings.declarations import checked_count

MAX_RUNS = 100_000


class _Paper(NamedTuple):
    runs: int  # a cell, as published
    runs_per_seed: int
    reproduce: Callable[[Runner], Reproduction]


_PAPERS = {
    "lexicon": _Paper(600, lexicon.RUNS_PER_SEED, lexicon.reproduce),
    "oneway": _Paper(1000, oneway.RUNS_PER_SEED, oneway.reproduce),
}


class PaperJob(NamedTuple):
    """A reproduction that has been checked, and is ready to play."""

    experiment: Experiment  # with the game's defaults
    seeds: range
    jobs: int
    total_runs: int


def plan(game: str, runs: int | None, seed: int, jobs: int | None) -> PaperJob:
    """Check the arguments of a reproduction, and count the runs that it will play."""
    experiment = prepare(game, {"seed": seed})
    if game not in _PAPERS:
        raise BadInput(f"there are papers for {' and '.join(_PAPERS)}, not for {game}")
    paper = _PAPERS[game]
    runs = paper.runs if runs is None else runs
    runs = checked_count("runs", runs, MAX_RUNS)
    return PaperJob(
        experiment, experiment.seeds(runs), checked_jobs(jobs), runs * paper.runs_per_seed
    )


def reproduce(
    game: str,
    runs: int | None = None,
    *,
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Reproduction:
    """Compute the tables, figures and claims of the game's paper.

    Every cell plays `runs` runs, by default the paper's number, from `seed` on.
    `progress` is called with the number of runs finished so far, in all cells.
    """
    checked = plan(game, runs, seed, jobs)
    runner = Runner(checked.seeds, checked.jobs, progress or (lambda done: None))
    return _PAPERS[game].reproduce(runner)
