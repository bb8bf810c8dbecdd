"""What is printed once a run, a study or a sweep has ended."""

from collections.abc import Iterable, Iterator

import click

import lexibot
from lexibot.cli.options import print_json
from lexibot.coordinator.run import Run
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import FaultKind
from lexibot.runlog.tallies import count_faults, read_standing
from lexibot.util import shell
from lexibot.util.text import aligned, counted, printable, some

MOST_CELLS = 40  # of a sweep
MOST_NAMES = 400  # of robots, in the sentences on who disagrees


def show_run(run: Run, as_json: bool) -> None:
    """Print a run's result. With `as_json`, what needs attention goes to stderr."""
    with RunLog(run) as log:
        experiment, faults = log.experiment, list(_faults(log))
        if as_json:
            print_json(run.summary())
        else:
            _print(_language_and_verdict(log, run))
    _caution([*experiment.cautions(run.extras), *faults], as_json)
    if not as_json:
        report = shell.command("lexibot", "report", run.log)
        _print([f"Digest: {run.digest}", f"Log:    {run.log}", f"Next:   {report}"])


def show_study(study: "lexibot.Study", as_json: bool) -> None:
    """Print a study's statistics. With `as_json`, what needs attention goes to stderr."""
    from lexibot.measures.statistics import in_words  # a single run needs no numpy

    summary = study.summary()
    if as_json:
        print_json(summary)
    else:
        _print(in_words(summary, study.experiment.measures))
    cautions = study.experiment.cautions(summary)
    for run in study.runs:
        with RunLog(run) as log:
            cautions += (f"Seed {run.seed}: {line}" for line in _faults(log))
    _caution(cautions, as_json)
    if not as_json:
        report = shell.command("lexibot", "report", study.folder)
        _print([f"Logs:    {study.folder}", f"Summary: {summary['summary']}", f"Next:    {report}"])


def show_sweep(sweep: "lexibot.Sweep", as_json: bool) -> None:
    """Print a line for each of a sweep's first cells, and say where its files are."""
    from lexibot.sweeps.wording import ABOUT_RATIOS, cell_table  # a single run needs no numpy

    if as_json:
        print_json(sweep.summary())
        return
    cells = len(sweep.cells)
    of_mixed_rules = [m.name for m in sweep.plan.measures if m.name.startswith("speaking.")]
    table = cell_table(sweep, sweep.cells[:MOST_CELLS], of_mixed_rules)
    lines = aligned([list(map(printable, row)) for row in table], str.rjust)
    if cells > MOST_CELLS:
        lines.append(f"and {cells - MOST_CELLS:,} more in cells.csv")
    files = sorted(
        path.name for kind in ("csv", "parquet") for path in sweep.folder.glob(f"*.{kind}")
    )
    lines += [
        f"{counted(cells, 'cell')} of {counted(sweep.plan.runs, 'run')};"
        f" {counted(sweep.played, 'run')} had to be played. In brackets: 95% intervals.",
        *[ABOUT_RATIOS] * ("ratio" in sweep.cells[0]),
        f"Report: {sweep.folder / 'report.html'}, with {', '.join(files)} beside it",
    ]
    click.echo("\n".join(lines))


def _print(lines: Iterable[str]) -> None:
    click.echo("\n".join(map(printable, lines)))


def _caution(lines: Iterable[str], as_json: bool) -> None:
    for line in lines:
        click.secho(printable(line), fg="yellow", err=as_json)


def _language_and_verdict(log: RunLog, run: Run) -> Iterator[str]:
    experiment = log.experiment
    entries, _, disagreements = experiment.account(read_standing(log), MOST_NAMES)
    yield "The robots' language:"
    yield from (f"  {line}" for line in aligned(entries))
    if disagreements:
        yield "Who disagrees with whom:"
        yield from (f"  {sentence}" for sentence in disagreements)
    yield experiment.verdict(run)
    yield " · ".join(f"{label}: {value}" for label, value in experiment.measured(run).items())
    yield from aligned(experiment.measured_by_rule(run))


def _faults(log: RunLog) -> Iterator[str]:
    faults = count_faults(log)
    others = [f"{f.robot} {f.kind} x{f.times:,}" for f in faults if f.kind != FaultKind.UNSAVED]
    for fault in faults:
        if fault.kind == FaultKind.UNSAVED:
            yield f"{fault.robot}: {fault.detail}. The log holds them."
    if others:
        yield f"Faults: {some(others, 6)}."
