"""What is printed once a run or a study has ended."""

from collections.abc import Iterable, Iterator

import click

import lexibot
from lexibot.cli.options import print_json
from lexibot.coordinator.run import Run
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import FaultKind
from lexibot.runlog.tallies import count_faults
from lexibot.util import shell
from lexibot.util.text import printable, some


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
        _print([f"Logs:    {study.folder}", f"Summary: {summary['summary']}"])


def _print(lines: Iterable[str]) -> None:
    click.echo("\n".join(map(printable, lines)))


def _caution(lines: Iterable[str], as_json: bool) -> None:
    for line in lines:
        click.secho(printable(line), fg="yellow", err=as_json)


def _language_and_verdict(log: RunLog, run: Run) -> Iterator[str]:
    experiment, robots = log.experiment, [member.name for member in log.robots]
    names = experiment.meaning_names()
    entries = experiment.entries(experiment.language(log.final_cells()), robots)
    width = max(map(len, names))
    yield "The robots' language:"
    yield from (f"  {name:{width}}  {entry}" for name, entry in zip(names, entries, strict=True))
    yield experiment.verdict(run)
    yield " · ".join(f"{label}: {value}" for label, value in experiment.measured(run).items())


def _faults(log: RunLog) -> Iterator[str]:
    faults = count_faults(log)
    others = [f"{f.robot} {f.kind} x{f.times:,}" for f in faults if f.kind != FaultKind.UNSAVED]
    for fault in faults:
        if fault.kind == FaultKind.UNSAVED:
            yield f"{fault.robot}: {fault.detail}. The log holds them."
    if others:
        yield f"Faults: {some(others, 6)}."
