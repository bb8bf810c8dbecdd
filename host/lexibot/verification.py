"""Checks a run log, or each log of a study, against its replay."""

from dataclasses import dataclass
from os import PathLike

from lexibot.runlog.reader import RunLog
from lexibot.runlog.replay import compare, replayed_outcome
from lexibot.runlog.schema import TABLES
from lexibot.runlog.study_folder import study_at
from lexibot.worlds import LiveWorldSpec

WORTH_COMPILING = 250_000  # exchanges, which take about as long in Python as a first compilation


@dataclass(frozen=True)
class Verified:
    """How much of a log was replayed."""

    rounds: int
    exchanges: int
    digest: str | None  # None if the run has not ended


@dataclass(frozen=True)
class VerifiedStudy(Verified):
    """How much of a study was replayed in all. Only its runs have digests."""

    planned: int
    finished: int
    runs: dict[int, Verified]  # those that have begun, by their seeds


def verify(log: str | PathLike[str]) -> Verified:
    """Replay a log, and raise Mismatch at the first exchange, round, table or result that differs.

    A world that is no table is not run again: the states and rewards in the log stand in for it.
    For a study's folder, every log is replayed, and the result is a `VerifiedStudy`.
    """
    if not (study := study_at(log)):
        with RunLog(log) as stored:
            return _verified(stored, _work(stored))
    work = sum(study.from_each_log(_work).values())
    runs = study.from_each_log(lambda stored: _verified(stored, work))
    return VerifiedStudy(
        rounds=sum(run.rounds for run in runs.values()),
        exchanges=sum(run.exchanges for run in runs.values()),
        digest=None,
        planned=study.plan.runs,
        finished=sum(run.digest is not None for run in runs.values()),
        runs=runs,
    )


def _work(log: RunLog) -> int:
    """Estimate how long a replay takes in Python, in exchanges. A round is worth several."""
    return log.count("exchanges") + 5 * log.rounds_played


def _verified(log: RunLog, work: int) -> Verified:
    log.checked(*TABLES)
    if work >= WORTH_COMPILING and not isinstance(log.experiment.world, LiveWorldSpec):
        from lexibot.simulator.fast_forward import fast_forward  # numba is slow to import

        replayed = replayed_outcome(log, fast_forward)
    else:
        replayed = replayed_outcome(log)
    if log.outcome and replayed:
        today = replayed.summary()
        for name, value in log.outcome.summary().items():
            if name in today and name not in log.redefined:
                compare(f"the result {name}", value, today[name])
    exchanges = log.count("exchanges")
    return Verified(log.rounds_played, exchanges, replayed.digest if replayed else None)
