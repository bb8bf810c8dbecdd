"""What a user waits for the compiler: whole commands, from an empty cache."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from tools.bench.rows import Row
from tools.bench.simulator import PAPERS_TEAM, rate

PAPERS_SIZES = """
game = "lexicon"
runs = 600
rule = ["exclusive", "aco", "incremental"]
robots = [5, 10]
meanings = [2, 3, 4, 5, 6, 7]
"""


def rows(scratch: Path) -> Iterator[Row]:
    def timed(*arguments: object) -> tuple[float, str]:
        command = [sys.executable, "-m", "lexibot", *map(str, arguments), "--json"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(scratch / "cache")}
        started = time.perf_counter()
        printed = subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL)
        return time.perf_counter() - started, printed.decode()

    file = scratch / "sizes.toml"
    file.write_text(PAPERS_SIZES, encoding="utf-8")
    first, again = (timed("sweep", file, "--store", scratch / name)[0] for name in ("one", "two"))
    yield Row("A sweep of three rules with nothing compiled", "s", first, "the same again", again)

    simulate = "simulate", "lexicon", "--rule", "aco", "--robots", 10
    first, again = (timed(*simulate, "--meanings", 9)[0] for _ in range(2))
    yield Row("1,000 runs at a new size of a rule already used", "s", first, "again", again)

    short = json.loads(timed(*simulate, "--meanings", 7, "--runs", 10_000, "--jobs", 1)[1])
    yield Row(
        "`lexicon`, `aco`, 10 robots at 7×7, by the code for any size",
        "M/s",
        short["exchanges"] / short["seconds"] / 1e6,
        "by that for 7×7",
        rate("lexicon", 10_000, **PAPERS_TEAM),
    )
