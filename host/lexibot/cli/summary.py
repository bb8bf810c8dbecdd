"""What is printed once a run or a study has ended."""

import shlex
from collections.abc import Iterator

import click

from lexibot.cli.options import print_json
from lexibot.coordinator.run import Run
from lexibot.games.language import choices_in, commands, dictionary, meaning_names
from lexibot.games.phrases import chosen, cut_off, dissent, verdict
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import FaultKind
from lexibot.runlog.tallies import count_faults
from lexibot.sweeps.study import Study, read_plan
from lexibot.util.text import counted, percent, printable, some


def show_result(result: Run | Study, as_json: bool) -> None:
    """With `as_json`, stdout holds only the object, and what needs attention goes to stderr."""
    if as_json:
        print_json(result.summary())
    else:
        _print(_run(result) if isinstance(result, Run) else _study(result))
    cautions = _run_cautions(result) if isinstance(result, Run) else _study_cautions(result)
    for line in filter(None, cautions):
        click.secho(printable(line), fg="yellow", err=as_json)
    if not as_json:
        _print(_run_files(result) if isinstance(result, Run) else _study_files(result))


def _print(lines: Iterator[str]) -> None:
    click.echo("\n".join(map(printable, lines)))


def _run(run: Run) -> Iterator[str]:
    with RunLog(run.log) as log:
        experiment, robots = log.experiment, [member.name for member in log.robots]
        choices = choices_in(experiment, log.final_cells())
    if experiment.settings.game == "lexicon":
        entries = [
            f"{chosen('signal', word.commonest):9}  {word.speakers:,} of {len(robots):,} robots"
            + (f" ({others})" if (others := dissent(word, robots)) else "")
            for word in dictionary(choices)
        ]
    else:
        entries = [
            f"{chosen('signal', signal):9}  {chosen('action', action)}"
            for signal, action in commands(choices)
        ]
    names = meaning_names(experiment)
    width = max(map(len, names))
    yield "The robots' language:"
    yield from (f"  {name:{width}}  {entry}" for name, entry in zip(names, entries, strict=True))
    yield verdict(experiment.settings, run)


def _run_cautions(run: Run) -> Iterator[str]:
    with RunLog(run.log) as log:
        yield cut_off(log.experiment.settings, run.extras.get("capped") or 0)
    yield from _faults(run)


def _faults(run: Run) -> Iterator[str]:
    with RunLog(run.log) as log:
        faults = count_faults(log)
    for fault in faults:
        if fault.kind == FaultKind.UNSAVED:
            yield f"{fault.robot}: {fault.detail}. The log holds them."
    if others := [
        f"{f.robot} {f.kind} x{f.times:,}" for f in faults if f.kind != FaultKind.UNSAVED
    ]:
        yield f"Faults: {some(others, 6)}."


def _run_files(run: Run) -> Iterator[str]:
    yield f"Digest: {run.digest}"
    yield f"Log:    {run.log}"
    yield f"Next:   lexibot report {shlex.quote(str(run.log))}"


def _study(study: Study) -> Iterator[str]:
    summary = study.summary()
    solved = sum(run.solved for run in study.runs)
    median = summary["median_solved_at"]
    yield (
        f"Solved {solved:,} of {counted(len(study.runs), 'run')}"
        f" ({percent(summary['success_rate'])})"
        + ("." if median is None else f", after a median of {median:,.0f} exchanges.")
    )


def _study_cautions(study: Study) -> Iterator[str]:
    settings = read_plan(study.folder).experiment.settings
    yield cut_off(settings, sum(run.extras.get("capped") or 0 for run in study.runs))
    for run in study.runs:
        yield from (f"Seed {run.seed}: {line}" for line in _faults(run))


def _study_files(study: Study) -> Iterator[str]:
    yield f"Logs:    {study.folder}"
    yield f"Summary: {study.summary()['summary']}"
