"""Sweep a grid, look at it with numpy, and play its slowest solved run on virtual robots."""

import numpy as np

import lexibot

sweep = lexibot.sweep("lexicon", runs=500, rule="aco", rho=[0.1, 0.5, 0.9], store="rho.sweep")

for rho in np.unique(sweep["rho"]):
    print(f"rho {rho}: {sweep['solved'][sweep['rho'] == rho].mean():.1%} solved")

slowest = sweep["solved_at"].argmax()
run = lexibot.replay(sweep.folder, int(sweep["cell"][slowest]), int(sweep["seed"][slowest]))
print(f"The slowest took {run.solved_at:,} exchanges, on robots too: see {run.log}")
