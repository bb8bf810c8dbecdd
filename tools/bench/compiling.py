"""What a user waits for the compiler: whole commands, from an empty cache."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from tools.bench.rows import Row

PAPERS_SIZES = """
game = "lexicon"
runs = 600
rule = ["exclusive", "aco", "incremental"]
robots = [5, 10]
meanings = [2, 3, 4, 5, 6, 7]
"""


def rows(scratch: Path) -> Iterator[Row]:
    def timed(*arguments: object) -> float:
        command = [sys.executable, "-m", "lexibot", *map(str, arguments)]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(scratch / "cache")}
        started = time.perf_counter()
        subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL)
        return time.perf_counter() - started

    file = scratch / "sizes.toml"
    file.write_text(PAPERS_SIZES, encoding="utf-8")
    first, again = (timed("sweep", file, "--store", scratch / name) for name in ("one", "two"))
    yield Row("A sweep of three rules with nothing compiled", "s", first, "the same again", again)

    simulate = "simulate", "lexicon", "--rule", "aco", "--robots", 10
    first, again = (timed(*simulate, "--meanings", 9) for _ in range(2))
    yield Row("1,000 runs at a new size of a rule already used", "s", first, "again", again)
