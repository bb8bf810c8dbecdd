"""From an experiment file to a paper's figure: three rules' learning curves, with their bands."""

import math
from pathlib import Path

import lexibot

sweep = lexibot.sweep(Path(__file__).with_suffix(".toml"), store="three_rules.sweep")

first, *others = sweep.cells
for cell in others:
    print(
        f"{cell['rule']} solves {cell['success_rate']:.1%} of its runs, and takes"
        f" {cell['ratio_bound'] or 'about'} {cell['ratio']:.1f} times as long as {first['rule']}"
        f" (95% interval {cell['ratio_low']:.1f} to {cell['ratio_high'] or math.inf:.1f})"
    )

curves = {
    cell["rule"]: curve for cell, curve in zip(sweep.cells, sweep.curves, strict=True) if curve
}
lexibot.plot_curves(curves, ["efficiency", "understood"], out="three_rules.pdf")
print("The figure is three_rules.pdf")
