"""One run as a page."""

import base64
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from lexibot.games.experiment import Experiment
from lexibot.measures.measure import EFFICIENCY
from lexibot.reports import language_figures, time_figures
from lexibot.reports.command_line import repeat_command, repeat_conditions
from lexibot.reports.curves import POINTS, Timeline, read_curves, read_timeline
from lexibot.reports.figure_kit import check_figure_folder, embedded, save_figures, styled
from lexibot.reports.game_page import GamePage, page_type
from lexibot.reports.page import write_page
from lexibot.reports.snapshots import Snapshot, read_snapshots
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import FaultKind
from lexibot.runlog.tallies import count_faults, count_rows, over_stretches, tally_links
from lexibot.util import text
from lexibot.util.outputs import HTML, Output
from lexibot.util.palette import signal_colour
from lexicore.fixed import ONE

SHADES = 127  # of an entry on the page; its byte's top bit marks the best of a row
MOST_FAULTS = 200


def report_run(log: str | Path, out: str | Path | None, figures: str | Path | None) -> Path:
    """Draw a run as a page, by default beside its log."""
    with RunLog(log) as stored, styled():
        page = Output(out or stored.path.with_suffix(".html"), HTML, default=not out)
        check_figure_folder(figures)
        experiment = stored.experiment
        timeline = read_timeline(stored)
        snapshots = read_snapshots(stored, timeline)
        game_page = page_type(experiment.settings.game)(stored, snapshots)
        robots = game_page.robots
        drawn = dict(_figures(game_page, timeline))
        write_page(
            game_page.template,
            page,
            images={name: embedded(figure) for name, figure in drawn.items()},
            slider=_slider(experiment, snapshots, robots),
            **_standing(stored, snapshots[-1]),
            robots=robots,
            **game_page.context(),
            **_links(stored),
        )
        if figures:
            drawn["tables"] = language_figures.tables(experiment, snapshots[-1], robots)
            save_figures(drawn, figures)
    return page.path


def _figures(page: GamePage, timeline: Timeline) -> Iterator[tuple[str, Figure]]:
    experiment, rounds = page.experiment, page.last.rounds
    curves = read_curves(page.log, timeline, page.exchange_succeeded()) if rounds else None
    yield "dictionary", language_figures.forming(experiment, page.snapshots, page.dictionary_title)
    yield from page.figures(timeline, curves)
    if curves:
        if experiment.settings.noise or experiment.physical_signals:
            yield "heard", language_figures.hearing(_confusions(page.log))
        faults = _fault_rounds(page.log, rounds)
        yield "learning", time_figures.learning(page, timeline, curves)
        yield "information", time_figures.information(experiment, timeline, page.snapshots)
        yield "latency", time_figures.latency(experiment, timeline, curves, faults)


def _confusions(log: RunLog) -> NDArray[np.int64]:
    """Count how often each signal was heard as each. The last column counts those missed."""
    signals = log.experiment.shapes[0][1]
    counts = np.zeros((signals, signals + 1), np.int64)
    query = "SELECT signal, heard, count(*) FROM exchanges GROUP BY signal, heard"
    for signal, heard, count in log.database.execute(query):
        counts[signal, heard] = count
    return counts


def _fault_rounds(log: RunLog, rounds: int) -> list[int]:
    """List the rounds that had faults, thinned to what a figure can show.

    Faults after the last round count with it.
    """
    query = "SELECT min(round) FROM faults WHERE kind != ? GROUP BY round * ? / ?"
    firsts = log.database.execute(query, (FaultKind.PRINT, POINTS, rounds))
    return [min(first, rounds - 1) for (first,) in firsts]


def _standing(log: RunLog, last: Snapshot) -> dict[str, Any]:
    """Gather the page's facts on how far the run has come, and on what made it."""
    experiment, outcome = log.experiment, log.outcome
    settings = experiment.settings
    [(capped,)] = over_stretches(log, "rounds", "sum(ending = 'capped')", [0, last.rounds])
    [(efficiency,)] = over_stretches(
        log, "rounds", "max(efficiency)", [last.rounds - 1, last.rounds]
    )
    so_far = "–" if efficiency is None else EFFICIENCY.worded(efficiency)
    return {
        "experiment": experiment,
        "text": text,
        "signal_colour": signal_colour,
        "log_name": log.path.name,
        "settings": settings,
        "setting_columns": experiment.setting_columns(),
        "shape": experiment.shapes[0],
        "rule": experiment.rule,
        "outcome": outcome,
        "rounds": last.rounds,
        "exchanges": count_rows(log, "exchanges"),
        "measured": experiment.measured(outcome) if outcome else {EFFICIENCY.label: so_far},
        "entries": experiment.entries(last.choices, [member.name for member in log.robots]),
        "information": last.information,
        "cautions": experiment.cautions({"capped": capped}),
        "started": time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(log.meta("started"))),
        "versions": log.meta("versions"),
        "command": repeat_command(experiment, log.path),
        "conditions": list(repeat_conditions(experiment)),
    }


def _links(log: RunLog) -> dict[str, Any]:
    """Gather the page's facts on each robot's link and faults."""
    fault_counts = count_faults(log)
    by_robot = defaultdict(list)
    for fault in fault_counts:
        by_robot[fault.robot].append(f"{fault.kind} ×{fault.times:,}")
    tallies = tally_links(log)
    return {
        "links": [
            (member, tallies.get(place), ", ".join(by_robot[member.name]))
            for place, member in enumerate(log.robots)
        ],
        "fault_total": sum(fault.times for fault in fault_counts),
        "fault_rows": count_rows(log, "faults"),
        "faults": list(islice((f for f in log.faults() if f.kind != FaultKind.RETRY), MOST_FAULTS)),
    }


def _slider(
    experiment: Experiment, snapshots: Sequence[Snapshot], robots: Sequence[str]
) -> dict[str, Any]:
    """Pack the tables for tables.js: one byte per entry, by moment and then by robot."""
    tables = [pair for s in snapshots for pair in zip(s.tables, s.best, strict=True)]
    highest = max(1, *(int(table.max()) for table, _ in tables))
    entries = bytearray()
    for table, choices in tables:
        best = np.array(choices)[:, None] == np.arange(table.shape[1])
        entries += (np.rint(table * (SHADES / highest)) + (SHADES + 1) * best).astype("B").tobytes()
    shown = len(snapshots[0].tables)
    return {
        "speakers": experiment.speakers,
        "roundNoun": experiment.round_noun,
        "rounds": [snapshot.rounds for snapshot in snapshots],
        "robots": robots[:shown],
        "shapes": experiment.shapes[:shown],
        "labels": experiment.meaning_names(short=True),
        "meanings": experiment.meaning_names(),
        "colours": [signal_colour(signal) for signal in range(experiment.shapes[0][1])],
        "highest": highest / ONE,
        "entries": base64.b64encode(entries).decode(),
    }
