"""A study as a page."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from lexibot.games.experiment import Experiment
from lexibot.measures.measure import rule_table
from lexibot.measures.statistics import in_words
from lexibot.reports.command_line import repeat_command, repeat_conditions
from lexibot.reports.curves import Timeline
from lexibot.reports.figure_kit import ACCENT, inline, save_figures, styled
from lexibot.reports.game_page import page_type
from lexibot.reports.heading import heading
from lexibot.reports.page import page_output, write_page
from lexibot.reports.time_figures import as_shares, over_time
from lexibot.runlog.reader import RunLog
from lexibot.runlog.study_folder import StudyFolder
from lexibot.runlog.tallies import count_faults
from lexibot.sweeps.study_results import Study, open_study
from lexibot.util import shell
from lexibot.util.database import value_of

MOST_CURVES, MOST_ROWS = 100, 1000
POINTS = 150  # of a curve, at most; they are closest at the start, where a team learns
START = Timeline(0, logarithmic=False)


def report_study(folder: StudyFolder, out: str | Path | None, figures: str | Path | None) -> Path:
    """Draw a study as a page, by default in its folder."""
    page = page_output(out, folder.path / "report.html", figures)
    study = open_study(folder)
    experiment, summary = study.experiment, study.summary()
    faults = folder.from_each_log(lambda log: sum(fault.times for fault in count_faults(log)))
    first_log = folder.log_of(next(iter(faults), folder.seeds[0]))
    with styled():
        drawn = {"learning": learning_curves(study), "solved": _solved(study)} if study.runs else {}
        write_page(
            "study.html",
            page,
            study=study,
            experiment=experiment,
            heading=heading(experiment),
            seeds=folder.seeds,
            summary=summary,
            findings=in_words(summary, experiment.game_measures) if study.runs else [],
            by_rule=rule_table(experiment.measures, lambda measure: summary[measure.statistic]),
            drawings={name: inline(figure) for name, figure in drawn.items()},
            curves=min(len(study.runs), MOST_CURVES),
            table=_table(study, faults),
            repeat=f"{repeat_command(experiment, first_log)} --runs {study.planned}",
            conditions=list(repeat_conditions(experiment)),
            one_report=shell.command("lexibot", "report", first_log) if faults else None,
            resume=shell.command("lexibot", "resume", folder.path),
        )
        if figures:
            save_figures(drawn, figures)
    return page.path


def _table(study: Study, faults: dict[int, int]) -> list[list[str]]:
    """Return the headings, and a row for each of the first runs."""
    measures = Experiment.game_measures
    rows = [["Seed", "Solved", *(measure.label for measure in measures), "Faults", "Digest"]]
    for run in study.runs[:MOST_ROWS]:
        values = run.summary()
        cells = ("–" if values[m.name] is None else m.worded(values[m.name]) for m in measures)
        solved = "yes" if run.solved else "no"
        rows.append([str(run.seed), solved, *cells, f"{faults[run.seed]:,}", run.digest])
    return rows


def learning_curves(study: Study) -> Figure:
    """Plot the efficiency of the first runs, round by round."""
    runs = study.runs[:MOST_CURVES]
    longest = Timeline(max(run.rounds for run in runs), logarithmic=False)
    across = f"{study.experiment.round_noun}s played"
    figure, axes = over_time(across, longest, "Efficiency of each run")
    for run in runs:
        rounds = np.unique(np.geomspace(1, run.rounds, POINTS).round().astype(int)).tolist()
        with RunLog(run) as log:
            query = "SELECT efficiency FROM rounds WHERE rowid = ?"
            later = [value_of(log.checked("rounds"), query, played) for played in rounds]
            first = page_type(log.experiment.settings.game)(log, START).first_efficiency()
        curve = [0, *rounds], np.array([first, *later], float)
        axes.plot(*curve, color=ACCENT, alpha=max(0.2, len(runs) ** -0.4), linewidth=1.2)
    as_shares(axes)
    return figure


def _solved(study: Study) -> Figure:
    """Plot the share of the runs that were solved within so many exchanges."""
    times = np.sort(study["solved_at"][study["solved"]])
    end = 1.05 * max(1, times[-1] if len(times) == len(study.runs) else study["exchanges"].max())
    figure, axes = over_time("exchanges", Timeline(int(end), logarithmic=False), "Runs solved")
    shares = np.arange(len(times) + 1) / len(study.runs)
    axes.stairs(shares, [0, *times, end], baseline=None, color=ACCENT, linewidth=1.8, clip_on=False)
    as_shares(axes)
    return figure
