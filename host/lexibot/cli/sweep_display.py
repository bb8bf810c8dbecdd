"""What `sweep` prints at its end: a line a cell."""

from lexibot.sweeps.results import Sweep
from lexibot.sweeps.wording import cell_table
from lexibot.util.text import aligned, counted, printable

MOST_LINES = 40


def in_words(sweep: Sweep) -> str:
    cells = len(sweep.cells)
    rows = [list(map(printable, row)) for row in cell_table(sweep, MOST_LINES)]
    lines = aligned(rows, str.rjust)
    if cells > MOST_LINES:
        lines.append(f"and {cells - MOST_LINES:,} more in cells.csv")
    files = sorted(
        path.name for kind in ("csv", "parquet") for path in sweep.folder.glob(f"*.{kind}")
    )
    lines += [
        f"{counted(cells, 'cell')} of {counted(sweep.plan.runs, 'run')};"
        f" {counted(sweep.played, 'run')} had to be played. In brackets: 95% intervals.",
        f"Report: {sweep.folder / 'report.html'}, with {', '.join(files)} beside it",
    ]
    return "\n".join(lines)
