"""Sweep an experiment file, and tabulate it with pandas."""

from pathlib import Path

import lexibot

sweep = lexibot.sweep(Path(__file__).with_name("teams.toml"), store="teams.sweep")
runs = sweep.frame()  # another day: lexibot.load("teams.sweep").frame()
print(runs.groupby(["rule", "rho", "robots"], dropna=False)["solved_at"].median().unstack())
