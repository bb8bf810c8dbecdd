"""The simulator, through `lexibot.simulate`, against baseline.c and against itself."""

import inspect
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numba

import lexibot
from lexibot.simulator.jit.tiers import REPAYING_SECONDS
from lexicore.rules.lexicon import aco
from lexicore.rules.oneway import exclusive
from tools.bench.rows import Row, fastest

BASELINE = Path(__file__).parents[1] / "baseline.c"
COOLINGS: tuple[Any, ...] = ("greedy", 200, 400, 600, 800, 1000)
PAPERS_TEAM: dict[str, Any] = {"rule": "aco", "robots": 10, "meanings": 7}
FIFTY_ROUNDS: dict[str, Any] = {"max_rounds": 50, "patience": 50}  # as baseline.c plays them


def rows(scratch: Path) -> Iterator[Row]:
    numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = str(scratch / "simulator")
    program = scratch / "baseline"
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, BASELINE, "-lm"], check=True)

    def in_c(*arguments: object) -> float:
        output = subprocess.run([program, *map(str, arguments)], capture_output=True, check=True)
        return float(output.stdout.split()[-1]) / 1e6

    def beside_c(what: str, job: Callable[[], float], *arguments: object) -> Iterator[Row]:
        yield Row(f"{what}: first job", "M/s", job(), "baseline.c", in_c(*arguments))
        ours, theirs = fastest(_much_played(job), partial(in_c, *arguments))
        yield Row(f"{what}: later jobs", "M/s", ours, "baseline.c", theirs)

    for robots, size in ((10, 7), (5, 4), (10, 10), (10, 16), (20, 32), (10, 64)):
        runs = 30_000_000 // (25 * robots * (robots - 1) * size * max(1, size // 8))
        settings: dict[str, Any] = {"rule": "aco", "robots": robots, "meanings": size}
        what = f"`lexicon`, `aco`, {robots} robots at {size}×{size}, 50 rounds"
        job = partial(rate, "lexicon", runs, **settings, **FIFTY_ROUNDS)
        yield from beside_c(what, job, "lexicon", runs, robots, size)
    ours, theirs = fastest(
        partial(rate, "lexicon", 10_000, **PAPERS_TEAM), partial(in_c, "lexicon", 2000, 10, 7)
    )
    yield Row("`lexicon`, `aco`, 10 robots at 7×7, until solved", "M/s", ours, "baseline.c", theirs)
    yield from beside_c(
        "`oneway`, `q`, the paper's 72 cells", partial(_both_tables, 6), "oneway", 6
    )

    two, one = fastest(*(partial(rate, "lexicon", 20_000, jobs, **PAPERS_TEAM) for jobs in (2, 1)))
    yield Row("Two cores, 10 robots at 7×7", "M/s", two, "one core", one)
    rates = (partial(rate, "lexicon", 10_000, curve=c, **PAPERS_TEAM) for c in (True, False))
    with_curve, plain = fastest(*rates)
    yield Row("With a learning curve, 10 robots at 7×7", "M/s", with_curve, "without", plain)
    yield _as_a_users_rule(scratch, "lexicon", aco, 10_000, PAPERS_TEAM)
    yield _as_a_users_rule(scratch, "oneway", exclusive, 2000, {"rule": "exclusive"})


def rate(game: str, runs: int, jobs: int = 1, curve: bool = False, **settings: Any) -> float:
    simulation = lexibot.simulate(game, runs, jobs=jobs, curve=curve, **settings)
    return int(simulation["exchanges"].sum()) / simulation.seconds / 1e6


def _much_played(job: Callable[[], float]) -> Callable[[], float]:
    """Repeat a job as a user might, until its size has code of its own."""
    job()  # this may have to compile the rule
    until = time.perf_counter() + 1.25 * REPAYING_SECONDS
    while time.perf_counter() < until:
        job()
    return job


def _both_tables(runs: int) -> float:
    cells = [
        lexibot.simulate(
            "oneway", runs, jobs=1, rule="q", sender_cooling=s, receiver_cooling=r, then_greedy=g
        )
        for s, r, g in product(COOLINGS, COOLINGS, (False, True))
    ]
    return sum(int(c["exchanges"].sum()) for c in cells) / sum(c.seconds for c in cells) / 1e6


def _as_a_users_rule(
    scratch: Path, game: str, module: Any, runs: int, settings: dict[str, Any]
) -> Row:
    copy = scratch / f"my_{game}_rule.py"
    copy.write_text(inspect.getsource(module), encoding="utf-8")
    from_file: dict[str, Any] = {**settings, "rule": copy}
    own, built_in = fastest(
        _much_played(partial(rate, game, runs, **from_file)),
        _much_played(partial(rate, game, runs, **settings)),
    )
    return Row(f"`{game}`, `{settings['rule']}` as a user's file", "M/s", own, "built in", built_in)
